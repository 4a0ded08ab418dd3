// Loops over two components, against plain arrays and EnTT.

#include "tests/bench/EnttMovers.h"
#include "tests/bench/Movers.h"
#include "tests/bench/Targets.h"

#include <malloc.h>

namespace orrery::bench {
namespace {

Side plainArrays(std::size_t count)
{
    const auto arrays = std::make_shared<MoverArrays>(count);
    const auto loop = [arrays] {
        for (std::size_t i = 0; i < arrays->positions.size(); ++i)
            advance(arrays->positions[i], arrays->velocities[i]);
    };
    return {"arrays", loop, [arrays] { return arrays->digest(); }};
}

/// `loop` takes a registry of that kind.
template <class AnyRegistry, class Loop>
Side looping(const char* name, std::size_t count, std::uint64_t percent, Loop loop)
{
    const auto registry = std::make_shared<AnyRegistry>();
    addMovers(*registry, count, percent);
    return {name, [registry, loop] { loop(*registry); }, [registry] { return digestOfMovers(*registry); }};
}

void loopWithEach(Registry& registry)
{
    registry.query<Position, const Velocity>().each(advance);
}

std::size_t passesFor(std::size_t count)
{
    return count < million ? 200 : 10;
}

void iterate(benchmark::State& state, std::size_t count, std::uint64_t percent)
{
    std::vector<Side> sides{looping<Registry>("each", count, percent, loopWithEach)};
    sides.push_back(looping<Registry>("afterChange", count, percent, [](Registry& registry) {
        // A query's matches are kept until an entity comes or goes.
        registry.destroy(registry.createBare());
        loopWithEach(registry);
    }));
    sides.push_back(looping<Registry>("rangeFor", count, percent, [](Registry& registry) {
        for (auto [position, velocity] : registry.query<Position, const Velocity>())
            advance(position, velocity);
    }));
    sides.push_back(looping<Registry>("visit", count, percent, [](Registry& registry) { registry.visit(advance); }));
    if (percent == 100)
        sides.push_back(plainArrays(count));
#ifdef ORRERY_HAS_ENTT
    sides.push_back(looping<entt::registry>("view", count, percent, [](entt::registry& registry) {
        registry.view<Position, const Velocity>().each(advance);
    }));
    sides.push_back(looping<entt::registry>(
        "group", count, percent, [](entt::registry& registry) { registry.group<Position, Velocity>().each(advance); }));
#endif
    compete(state, sides, passesFor(count));
}

void iterateAll(benchmark::State& state, std::size_t count)
{
    iterate(state, count, 100);
}

void iterateHalf(benchmark::State& state, std::size_t count)
{
    iterate(state, count, 50);
}

void iterateFew(benchmark::State& state, std::size_t count)
{
    iterate(state, count, 1);
}

void iterateTenMillion(benchmark::State& state)
{
    compete(state, {looping<Registry>("each", 10 * million, 100, loopWithEach), plainArrays(10 * million)}, 3);
}

/// What the process holds on top of what it held before, once the world has been made and looped over.
void memory(benchmark::State& state, std::size_t count)
{
    while (state.KeepRunning()) {
        malloc_trim(0);
        const double before = statusBytes("RssAnon:");
        Registry registry;
        for (std::size_t i = 0; i < count; ++i)
            registry.spawn(startOf(i), speedOf(i));
        loopWithEach(registry);
        const double bytes = statusBytes("RssAnon:") - before;
        state.counters["MB"] = bytes / million;
        state.counters["each"] = bytes / static_cast<double>(count);
    }
}

ORRERY_AT_BOTH_SIZES(iterateAll, 15);
ORRERY_AT_BOTH_SIZES(iterateHalf, 15);
ORRERY_AT_BOTH_SIZES(iterateFew, 15);
BENCHMARK(iterateTenMillion)->Iterations(9);
BENCHMARK_CAPTURE(memory, tenThousand, tenThousand)->Iterations(1)->Repetitions(5);
BENCHMARK_CAPTURE(memory, million, million)->Iterations(1)->Repetitions(5);
BENCHMARK_CAPTURE(memory, tenMillion, 10 * million)->Iterations(1)->Repetitions(3);

std::vector<Target> iterationTargets()
{
    return {{"All match: time to that of plain arrays", "iterateAll/million.each", "iterateAll/million.arrays", 1.15},
            Target::speedUp("  times faster than an EnTT owning group", "iterateAll", "each", "group", 2),
            Target::speedUp("  times faster than an EnTT view", "iterateAll", "each", "view"),
            Target::speedUp("  range-for, than the view", "iterateAll", "rangeFor", "view", 1),
            Target::speedUp("  visit, than the view", "iterateAll", "visit", "view", 1),
            Target::speedUp("A random half match: times faster than an EnTT view", "iterateHalf", "each", "view", 2),
            Target::speedUp("  just after a structural change", "iterateHalf", "afterChange", "view"),
            Target::speedUp("  range-for, than the view", "iterateHalf", "rangeFor", "view"),
            Target::speedUp("  than an owning group", "iterateHalf", "each", "group"),
            Target::speedUp("1% match: times faster than an EnTT view", "iterateFew", "each", "view", 1.3),
            Target::speedUp("  just after a structural change", "iterateFew", "afterChange", "view"),
            Target::speedUp("  range-for, than the view", "iterateFew", "rangeFor", "view"),
            Target::speedUp("  than an owning group", "iterateFew", "each", "group"),
            {"Bytes for an entity with two 8-byte components", "memory/million.each", {}, 24},
            {"Ten million: memory, to that of one million", "memory/tenMillion.MB", "memory/million.MB", 12},
            {"  time to that of plain arrays", "iterateTenMillion.each", "iterateTenMillion.arrays", 1.15}};
}

const Section iterationSection(1, "Iterating two components", iterationTargets);

} // namespace
} // namespace orrery::bench
