// What an EnTT game pays for being recorded, against a plain copy of its components.

#include "tests/bench/EnttMovers.h"
#include "tests/bench/Targets.h"

#ifdef ORRERY_HAS_ENTT

#include "ecs/record/EnttRecorder.h"
#include "ecs/stream/Recording.h"

#include <QTemporaryDir>

#include <cstring>
#include <thread>

namespace orrery::bench {
namespace {

constexpr std::size_t moverCount = 100'000;

enum class Order : std::uint8_t { AsCreated, Shuffled, Respawning };

class MovingGame {
public:
    explicit MovingGame(Order order) : m_order(order), m_entities(addMovers(registry, moverCount))
    {
        if (order == Order::AsCreated)
            return;
        const auto isEarlier = [](entt::entity left, entt::entity right) {
            return RandomStream(entt::to_integral(left)).next() < RandomStream(entt::to_integral(right)).next();
        };
        registry.sort<Position>(isEarlier);
        registry.sort<Velocity, Position>();
    }

    void runFrame()
    {
        registry.view<Position, const Velocity>().each(advance);
        for (std::size_t i = 0; m_order == Order::Respawning && i < moverCount / 100; ++i) {
            entt::entity& entity = m_entities[m_random.next() % moverCount];
            registry.destroy(entity);
            entity = registry.create();
            registry.emplace<Position>(entity, startOf(i));
            registry.emplace<Velocity>(entity, speedOf(i));
        }
    }

    entt::registry registry;

private:
    Order m_order;
    std::vector<entt::entity> m_entities;
    RandomStream m_random{1};
};

template <class T>
std::byte* copyPages(entt::registry& registry, std::byte* target)
{
    const auto& storage = registry.storage<T>();
    constexpr std::size_t length = entt::component_traits<T>::page_size;
    for (std::size_t first = 0; first < storage.size(); first += length) {
        const std::size_t bytes = std::min(length, storage.size() - first) * sizeof(T);
        std::memcpy(std::exchange(target, target + bytes), storage.raw()[first / length], bytes);
    }
    return target;
}

std::uint64_t digestOfRecording(const std::string& path)
{
    const MomentPtr last = Recording(ByteSource::inFile(path)).timeline().back();
    const TypeId position = last->schema().require("Position");
    const TypeId velocity = last->schema().require("Velocity");
    std::uint64_t sum = 0;
    last->forEachHolder(position, [&](EntityIndex index) {
        sum += digestOf(*static_cast<const Position*>(last->valueAt(position, index))) +
               digestOf(*static_cast<const Velocity*>(last->valueAt(velocity, index)));
    });
    return sum;
}

/// Each side's own game runs a frame, untimed, and the side then keeps it.
void recordEntt(benchmark::State& state, Order order, bool toFile)
{
    using namespace std::chrono_literals;
    constexpr std::size_t frameBytes = moverCount * (sizeof(Position) + sizeof(Velocity));
    constexpr std::size_t keptBytes = std::size_t{128} << 20U;
    const QTemporaryDir folder;
    const std::string path = folder.filePath("game.orrery").toStdString();
    std::array<MovingGame, 3> games{MovingGame(order), MovingGame(order), MovingGame(order)};
    EnttRecorder recorder(games[0].registry, toFile ? Tape::Target(path) : KeepLast{1h, keptBytes});
    recorder.component<Position>("Position").field("x", &Position::x).field("y", &Position::y);
    recorder.component<Velocity>("Velocity").field("x", &Velocity::x).field("y", &Velocity::y);
    const auto record = [&recorder] {
        recorder.beginFrame();
        recorder.endSystem("Move");
        recorder.endFrame();
    };
    std::vector<std::byte> buffer(frameBytes);
    std::vector<std::byte> ring(keptBytes, std::byte{1});
    std::size_t copies = 0;
    const auto copy = [](MovingGame& game, std::byte* target) {
        copyPages<Velocity>(game.registry, copyPages<Position>(game.registry, target));
    };
    // A game at 60 frames a second leaves the writing thread that long for each.
    const auto prepare = [toFile](MovingGame& game) {
        return [&game, toFile] {
            std::this_thread::sleep_for(toFile ? 16ms : 0ms);
            game.runFrame();
        };
    };
    for (std::size_t frame = 0; !toFile && frame < 2 * keptBytes / frameBytes; ++frame) {
        std::ranges::for_each(games, &MovingGame::runFrame);
        record();
    }
    compete(state,
            {{"orrery", record,
              [&] {
                  toFile ? recorder.finish() : recorder.save(path);
                  return digestOfRecording(path);
              },
              prepare(games[0])},
             {"buffer", [&] { copy(games[1], buffer.data()); }, [&] { return digestOfMovers(games[1].registry); },
              prepare(games[1])},
             {"ring", [&] { copy(games[2], &ring[copies++ % (keptBytes / frameBytes) * frameBytes]); },
              [&] { return digestOfMovers(games[2].registry); }, prepare(games[2])}},
            5);
}

BENCHMARK_CAPTURE(recordEntt, memory, Order::AsCreated, false)->Iterations(30);
BENCHMARK_CAPTURE(recordEntt, file, Order::AsCreated, true)->Iterations(15);
BENCHMARK_CAPTURE(recordEntt, shuffled, Order::Shuffled, false)->Iterations(15);
BENCHMARK_CAPTURE(recordEntt, respawning, Order::Respawning, false)->Iterations(15);

std::vector<Target> enttRecordingTargets()
{
    const auto toCopy = [](std::string title, const std::string& run, const char* copy,
                           std::optional<double> limit = {}) {
        return Target{std::move(title), "recordEntt/" + run + ".orrery", "recordEntt/" + run + '.' + copy, limit};
    };
    return {toCopy("Keeping the last seconds, to a copy that is kept too", "memory", "ring", 3),
            toCopy("  to a copy into one buffer, which stays in the cache", "memory", "buffer", 3),
            toCopy("Writing a file at 60 Hz: the game's thread, to the kept copy", "file", "ring", 3),
            toCopy("Keeping the last seconds, with the storages shuffled", "shuffled", "ring", 4),
            toCopy("  and with 1% respawned in each frame", "respawning", "ring", 4)};
}

const Section enttRecordingSection(9, "Recording 100,000 moving entities of an EnTT game", enttRecordingTargets);

} // namespace
} // namespace orrery::bench

#endif
