// What the Query panel does with a snapshot, against the loops that one would write by hand over plain arrays.

#include "ecs/json/JsonWriter.h"
#include "ecs/query/TextQuery.h"
#include "ecs/world/Snapshot.h"
#include "tests/bench/Movers.h"
#include "tests/bench/Targets.h"

#include <cmath>
#include <numeric>

namespace orrery::bench {
namespace {

struct Squad {
    std::int32_t id = 0;
};
ORRERY_REFLECT(Squad, id)

constexpr std::size_t squadCount = 8;

struct QueriedCrowd {
    explicit QueriedCrowd(std::size_t count) : arrays(count), squads(count)
    {
        Registry registry;
        RandomStream dice(count);
        for (std::size_t i = 0; i < count; ++i) {
            arrays.positions[i].x = dice.between(0, 1000);
            arrays.velocities[i].y = dice.between(-1, 1);
            squads[i].id = static_cast<std::int32_t>(dice.next() % squadCount);
            registry.spawn(arrays.positions[i], arrays.velocities[i], squads[i]);
        }
        registry.setName(Entity{1}, "hero");
        world = registry.capture();
    }

    MoverArrays arrays;
    std::vector<Squad> squads;
    SnapshotPtr world;
};

std::uint64_t digestInOrder(std::span<const EntityIndex> rows)
{
    return std::accumulate(rows.begin(), rows.end(), std::uint64_t{0}, RandomStream::mixed);
}

void twoConditions(benchmark::State& state, std::size_t count)
{
    const QueriedCrowd crowd(count);
    RowSet rows;
    const auto ask = [&] {
        const auto* text = "Position, Velocity where Position.x > 500 and Velocity.y < 0.2";
        rows = selectRows(*crowd.world, compileQuery(*crowd.world, text).filter);
    };
    std::vector<EntityIndex> found(count + 1);
    std::size_t foundCount = 0;
    const auto byHand = [&] {
        // Without a branch, which half of these rows would mispredict.
        std::size_t next = 0;
        for (EntityIndex i = 0; i < count; ++i) {
            found[next] = i + 1;
            next += std::size_t{crowd.arrays.positions[i].x > 500} & std::size_t{crowd.arrays.velocities[i].y < 0.2F};
        }
        foundCount = next;
    };
    compete(state,
            {{"text", ask, [&] { return digestInOrder(rows.indices()); }},
             {"byHand", byHand, [&] { return digestInOrder(std::span(found).first(foundCount)); }}},
            10);
}

void distanceFilter(benchmark::State& state, std::size_t count)
{
    const QueriedCrowd crowd(count);
    RowSet rows;
    const auto ask = [&] {
        rows = selectRows(*crowd.world,
                          compileQuery(*crowd.world, "Position where distance(Position, @hero.Position) < 10").filter);
    };
    std::vector<EntityIndex> found(count + 1);
    std::size_t foundCount = 0;
    const auto byHand = [&] {
        // As a game would do it: in floats, with no root and no branch.
        const Position hero = crowd.arrays.positions.front();
        std::size_t next = 0;
        for (EntityIndex i = 0; i < count; ++i) {
            const float x = crowd.arrays.positions[i].x - hero.x;
            const float y = crowd.arrays.positions[i].y - hero.y;
            found[next] = i + 1;
            next += std::size_t{(x * x) + (y * y) < 100};
        }
        foundCount = next;
    };
    compete(state,
            {{"text", ask, [&] { return digestInOrder(rows.indices()); }},
             {"byHand", byHand, [&] { return digestInOrder(std::span(found).first(foundCount)); }}},
            10);
}

void groupedMean(benchmark::State& state, std::size_t count)
{
    const QueriedCrowd crowd(count);
    QueryTable table;
    const auto ask = [&] {
        const TextQuery query =
            compileQuery(*crowd.world, "Velocity, Squad select count(), mean(length(Velocity)) by Squad.id");
        table = query.tabulate(*crowd.world, selectRows(*crowd.world, query.filter), {});
    };
    Value::List cells;
    const auto byHand = [&] {
        std::array<double, squadCount> sums{};
        std::array<std::size_t, squadCount> sizes{};
        for (std::size_t i = 0; i < count; ++i) {
            const double x = crowd.arrays.velocities[i].x;
            const double y = crowd.arrays.velocities[i].y;
            const auto squad = static_cast<std::size_t>(crowd.squads[i].id);
            sums[squad] += std::sqrt((x * x) + (y * y));
            ++sizes[squad];
        }
        cells.clear();
        for (std::size_t squad = 0; squad < squadCount; ++squad)
            cells.insert(cells.end(), {squad, sizes[squad], sums[squad] / static_cast<double>(sizes[squad])});
    };
    const auto digest = [](const Value::List& values) { return std::hash<std::string>()(toJson(values)); };
    compete(state,
            {{"text", ask, [&] { return digest(table.cells); }}, {"byHand", byHand, [&] { return digest(cells); }}},
            10);
}

void sorting(benchmark::State& state, std::size_t count)
{
    const QueriedCrowd crowd(count);
    std::vector<EntityIndex> rows(count);
    const auto ask = [&] {
        std::iota(rows.begin(), rows.end(), 1);
        sortRows(rows, *crowd.world, resolveField(crowd.world->schema(), "Position.x"), SortOrder::Ascending);
    };
    std::vector<EntityIndex> sorted(count);
    const auto byHand = [&] {
        std::iota(sorted.begin(), sorted.end(), 1);
        std::ranges::stable_sort(sorted, {}, [&](EntityIndex row) { return crowd.arrays.positions[row - 1].x; });
    };
    compete(state, {{"text", ask, [&] { return digestInOrder(rows); }},
                    {"byHand", byHand, [&] { return digestInOrder(sorted); }}});
}

ORRERY_AT_BOTH_SIZES(twoConditions, 15);
ORRERY_AT_BOTH_SIZES(distanceFilter, 15);
ORRERY_AT_BOTH_SIZES(groupedMean, 15);
ORRERY_AT_BOTH_SIZES(sorting, 7);

std::vector<Target> textQueryTargets()
{
    return {{"Two conditions: time to that of a hand-written loop", "twoConditions/million.text",
             "twoConditions/million.byHand", 2},
            {"A distance filter: likewise", "distanceFilter/million.text", "distanceFilter/million.byHand", 2},
            {"A count and a mean length in 8 groups: likewise", "groupedMean/million.text",
             "groupedMean/million.byHand", 2},
            {"Sorting by a field: time to that of std::stable_sort", "sorting/million.text", "sorting/million.byHand"}};
}

const Section textQuerySection(4, "Text queries", textQueryTargets);

} // namespace
} // namespace orrery::bench
