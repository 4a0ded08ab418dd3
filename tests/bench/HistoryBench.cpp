// What recording costs in time and memory.

#include "ecs/history/Diff.h"
#include "ecs/history/Recorder.h"
#include "inspector/files/PluginLoader.h"
#include "inspector/files/WorldFiles.h"
#include "tests/bench/Movers.h"
#include "tests/bench/Targets.h"

#include <cstring>

#include <random>

#include <malloc.h>

namespace orrery::bench {
namespace {

constexpr double mebibyte = 1024 * 1024;

/// Runs frames as the debugger does: every moment goes into a history with the default budget.
class RecordedWorld {
public:
    explicit RecordedWorld(std::unique_ptr<Registry> world)
        : registry(std::move(world)), recorder(*registry), history(recorder.take().front())
    {
        recorder.assumeNoWritesBetweenRuns();
    }

    void runFrame()
    {
        registry->schedule().runFrame();
        for (MomentPtr& moment : recorder.take())
            history.append(std::move(moment));
    }

    std::unique_ptr<Registry> registry;
    Recorder recorder;
    History history;
};

std::unique_ptr<Registry> millionMovers(float speed)
{
    auto registry = std::make_unique<Registry>();
    registry->schedule().setExecutor(makeExecutor(1));
    for (std::size_t i = 0; i < million; ++i) {
        const Entity entity = registry->createBare();
        registry->add(entity, Position{static_cast<float>(i % 1000), 0});
        registry->add(entity, Velocity{speed, speed});
    }
    registry->addSystem("Move", [](const Query<Position, const Velocity>& rows) {
        rows.each([](Position& position, const Velocity& velocity) {
            position = {position.x + velocity.x, position.y + velocity.y};
        });
    });
    return registry;
}

/// Without its artificial workload, which would only hide what recording costs.
std::unique_ptr<Registry> example(const QString& name)
{
    static const Catalog catalog = [] {
        Catalog filled;
        fillCatalog(filled);
        return filled;
    }();
    LoadedWorld loaded = loadWorld(catalog, ORRERY_SOURCE_DIR "/resources/worlds/" + name + ".world.json");
    if (!loaded.report->warnings.empty())
        throw Error(loaded.report->warnings.front());
    if (const std::optional<TypeId> workload = loaded.registry->schema().find("Workload", Role::Resource))
        loaded.registry->setResourceField(*workload, {"microsecondsPerRow"}, 0);
    return std::move(loaded.registry);
}

RecordedWorld& fullMillion()
{
    static RecordedWorld world(millionMovers(1));
    while (world.history.last()->frame() < 200) // Three times what fills the budget.
        world.runFrame();
    return world;
}

double heapInUse()
{
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

void iterateAndCopy(benchmark::State& state)
{
    // The least that any recorder could do: plain arrays, and one copy of what was written.
    static std::vector<Position> positions(million);
    static const std::vector<Velocity> velocities(million, {1, 1});
    static std::vector<Position> ring(History::defaultBudget / sizeof(Position), {1, 1});
    static std::size_t slot = 0;
    for ([[maybe_unused]] const auto& iteration : state) {
        for (std::size_t i = 0; i < million; ++i)
            positions[i] = {positions[i].x + velocities[i].x, positions[i].y + velocities[i].y};
        slot = (slot + 1) % (ring.size() / million);
        std::memcpy(&ring[slot * million], positions.data(), million * sizeof(Position));
        benchmark::DoNotOptimize(ring.data());
        benchmark::ClobberMemory();
    }
}

void recordMillion(benchmark::State& state)
{
    RecordedWorld& world = fullMillion();
    for ([[maybe_unused]] const auto& iteration : state)
        world.runFrame();
    const MomentPtr& last = world.history.last();
    if (last->valueOf({1}, last->schema().require("Position")).at(FieldPath{"y"}).read() !=
        Value(static_cast<float>(last->frame())))
        throw Error("the recorded world has wrong values");
}

/// Looking at a moment costs far less; this also puts the registry there, as running on from it does.
void jump(benchmark::State& state)
{
    RecordedWorld& world = fullMillion();
    const Timeline timeline = world.history.timeline();
    std::minstd_rand dice(static_cast<std::uint32_t>(timeline.back()->frame()));
    std::size_t index = timeline.size() - 1;
    for ([[maybe_unused]] const auto& iteration : state) {
        index = (index + 1 + (dice() % (timeline.size() - 1))) % timeline.size();
        world.recorder.returnTo(timeline[index]);
    }
    if (world.registry->require<const Position>({million}).y != static_cast<float>(timeline[index]->frame()))
        throw Error("the jump gave wrong values");
    world.recorder.returnTo(timeline.back());
}

/// The flock bunches up as it flies, so both sides run the same frames in turn.
void recordBoids(benchmark::State& state)
{
    using Clock = std::chrono::steady_clock;
    const std::unique_ptr<Registry> plain = example("boids");
    RecordedWorld recorded(example("boids"));
    std::array<Clock::duration, 2> spent{};
    std::size_t turn = 0;
    for ([[maybe_unused]] const auto& iteration : state) {
        ++turn;
        for (const std::size_t side : {turn % 2, (turn + 1) % 2}) {
            const Clock::time_point start = Clock::now();
            if (side == 0)
                plain->schedule().runFrame();
            else
                recorded.runFrame();
            spent[side] += Clock::now() - start;
        }
    }
    if (!Diff(*plain->capture(), *recorded.history.last()).empty())
        throw Error("recording changed the boids");
    state.counters["ratio"] = static_cast<double>(spent[1].count()) / static_cast<double>(spent[0].count());
}

void recordUnchanging(benchmark::State& state)
{
    RecordedWorld world(millionMovers(0));
    world.runFrame();
    const double before = heapInUse();
    for ([[maybe_unused]] const auto& iteration : state)
        world.runFrame();
    state.counters["KiB"] = (heapInUse() - before) / 1024 / static_cast<double>(state.iterations());
}

void recordArena(benchmark::State& state)
{
    RecordedWorld world(example("arena"));
    const double heapBefore = heapInUse();
    const double residentBefore = statusBytes("VmRSS:");
    double mostHeap = 0;
    std::array<double, 2> mostResident{}; // In each half of the run.
    for ([[maybe_unused]] const auto& iteration : state) {
        world.runFrame();
        const auto frame = static_cast<benchmark::IterationCount>(world.history.last()->frame());
        if (frame % 500 != 0)
            continue;
        std::ignore = world.history.timeline();
        mostHeap = std::max(mostHeap, heapInUse() - heapBefore);
        double& most = mostResident[frame > state.max_iterations / 2 ? 1 : 0];
        most = std::max(most, statusBytes("VmRSS:") - residentBefore);
    }
    state.counters["growth"] = mostResident[1] / std::max(mostResident[0], mebibyte);
    state.counters["ofBudget"] = mostHeap / History::defaultBudget;
}

constexpr int repetitions = 15;

BENCHMARK(iterateAndCopy)->Iterations(100)->Repetitions(repetitions)->UseRealTime();
BENCHMARK(recordMillion)->Iterations(100)->Repetitions(repetitions)->UseRealTime();
BENCHMARK(jump)->Iterations(50)->Repetitions(repetitions)->UseRealTime();
BENCHMARK(recordBoids)->Iterations(300)->Repetitions(5)->UseRealTime();
BENCHMARK(recordUnchanging)->Iterations(300)->UseRealTime();
BENCHMARK(recordArena)->Iterations(100'000)->UseRealTime();

std::vector<Target> historyTargets()
{
    return {{"Recorded frame of a million, to plain arrays plus a copy into a ring", "recordMillion", "iterateAndCopy",
             1.3},
            {"Boids recorded, to unrecorded", "recordBoids.ratio", {}, 1.15},
            {"Restoring any moment of a million, to a recorded frame", "jump", "recordMillion", 2},
            {"KiB that a frame adds when a million entities stay the same", "recordUnchanging.KiB", {}, 16},
            {"Arena, 100,000 frames: peak resident memory, second half to first", "recordArena.growth", {}, 1.05},
            {"Arena, 100,000 frames: peak heap, to the budget", "recordArena.ofBudget", {}, 1}};
}

const Section historySection(5, "Recording", historyTargets);

} // namespace
} // namespace orrery::bench
