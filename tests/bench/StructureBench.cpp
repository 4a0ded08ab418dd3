// Creating, destroying, adding, removing and looking up, against EnTT. It goes through storages that it has looked up
// once, which is faster than going through its registry.

#include "tests/bench/EnttMovers.h"
#include "tests/bench/Movers.h"
#include "tests/bench/Targets.h"

namespace orrery::bench {
namespace {

template <class AnyRegistry>
struct Crowd {
    using Ids = decltype(addMovers(std::declval<AnyRegistry&>(), 0));

    std::optional<AnyRegistry> registry;
    Ids ids;
    std::uint64_t seen = 0;

    void refill(std::size_t count)
    {
        registry.reset();
        ids = addMovers(registry.emplace(), count);
    }
};

enum class Start : std::uint8_t { Empty, Full, FullOnce, FullOnceAndShuffled };

/// `work` takes the registry and its ids, and may return a number for the digest.
template <class AnyRegistry, class Work>
Side working(const char* name, std::size_t count, Start start, Work work)
{
    const auto crowd = std::make_shared<Crowd<AnyRegistry>>();
    crowd->refill(count);
    if (start == Start::FullOnceAndShuffled)
        std::ranges::shuffle(crowd->ids, std::mt19937(count));
    const auto run = [crowd, work] {
        if constexpr (std::is_void_v<decltype(work(*crowd->registry, crowd->ids))>)
            work(*crowd->registry, crowd->ids);
        else
            crowd->seen += work(*crowd->registry, crowd->ids);
    };
    const auto prepare = [crowd, count, start] {
        if (start == Start::Empty)
            crowd->registry.emplace();
        else if (start == Start::Full)
            crowd->refill(count);
    };
    return {name, run, [crowd] { return crowd->seen + digestOfMovers(*crowd->registry); }, prepare};
}

std::size_t passesOver(std::size_t count)
{
    return count < million ? 20 : 1;
}

void create(benchmark::State& state, std::size_t count)
{
    std::vector sides{working<Registry>("orrery", count, Start::Empty, [](Registry& registry, auto& ids) {
        for (std::size_t i = 0; i < ids.size(); ++i)
            ids[i] = registry.spawn(startOf(i), speedOf(i));
    })};
    const MoverArrays values(count);
    sides.push_back(working<Registry>("orreryRange", count, Start::Empty, [&](Registry& registry, auto& ids) {
        registry.createMany(ids);
        registry.addEach(ids, values.positions);
        registry.addEach(ids, values.velocities);
    }));
#ifdef ORRERY_HAS_ENTT
    sides.push_back(working<entt::registry>("entt", count, Start::Empty, [](entt::registry& registry, auto& ids) {
        auto& positions = registry.storage<Position>();
        auto& velocities = registry.storage<Velocity>();
        for (std::size_t i = 0; i < ids.size(); ++i) {
            ids[i] = registry.create();
            positions.emplace(ids[i], startOf(i));
            velocities.emplace(ids[i], speedOf(i));
        }
    }));
    sides.push_back(working<entt::registry>("enttRange", count, Start::Empty, [&](entt::registry& registry, auto& ids) {
        registry.create(ids.begin(), ids.end());
        registry.insert<Position>(ids.begin(), ids.end(), values.positions.begin());
        registry.insert<Velocity>(ids.begin(), ids.end(), values.velocities.begin());
    }));
#endif
    compete(state, sides, passesOver(count));
}

void destroy(benchmark::State& state, std::size_t count)
{
    const auto oneByOne = [](auto& registry, const auto& ids) {
        for (const auto id : ids)
            registry.destroy(id);
    };
    std::vector sides{working<Registry>("orrery", count, Start::Full, oneByOne)};
    sides.push_back(working<Registry>("orreryRange", count, Start::Full,
                                      [](Registry& registry, auto& ids) { registry.destroyMany(ids); }));
#ifdef ORRERY_HAS_ENTT
    sides.push_back(working<entt::registry>("entt", count, Start::Full, oneByOne));
    sides.push_back(working<entt::registry>("enttRange", count, Start::Full, [](entt::registry& registry, auto& ids) {
        registry.destroy(ids.begin(), ids.end());
    }));
#endif
    compete(state, sides, passesOver(count));
}

void removeAndAdd(benchmark::State& state, std::size_t count)
{
    std::vector sides{working<Registry>("orrery", count, Start::FullOnce, [](Registry& registry, const auto& ids) {
        for (const Entity id : ids)
            registry.remove<Velocity>(id);
        for (const Entity id : ids)
            registry.add(id, Velocity{1, 2});
    })};
    sides.push_back(working<Registry>("orreryRange", count, Start::FullOnce, [](Registry& registry, const auto& ids) {
        registry.removeFromAll<Velocity>(ids);
        registry.addToAll(ids, Velocity{1, 2});
    }));
#ifdef ORRERY_HAS_ENTT
    sides.push_back(working<entt::registry>("entt", count, Start::FullOnce, [](entt::registry& registry, auto& ids) {
        auto& velocities = registry.storage<Velocity>();
        for (const entt::entity id : ids)
            velocities.erase(id);
        for (const entt::entity id : ids)
            velocities.emplace(id, Velocity{1, 2});
    }));
    sides.push_back(
        working<entt::registry>("enttRange", count, Start::FullOnce, [](entt::registry& registry, auto& ids) {
            registry.erase<Velocity>(ids.begin(), ids.end());
            registry.insert(ids.begin(), ids.end(), Velocity{1, 2});
        }));
#endif
    compete(state, sides, passesOver(count));
}

void randomGet(benchmark::State& state, std::size_t count)
{
    const auto sumOver = [](const auto& ids, const auto& get) {
        std::uint64_t sum = 0;
        for (const auto id : ids)
            sum += std::bit_cast<std::uint64_t>(get(id));
        return sum;
    };
    constexpr Start start = Start::FullOnceAndShuffled;
    std::vector sides{working<Registry>("orreryRegistry", count, start, [=](Registry& registry, const auto& ids) {
        return sumOver(ids, [&registry](Entity id) { return registry.require<const Position>(id); });
    })};
    sides.push_back(working<Registry>("orrery", count, start, [=](Registry& registry, const auto& ids) {
        return sumOver(ids, [positions = registry.array<const Position>()](Entity id) { return *positions.find(id); });
    }));
#ifdef ORRERY_HAS_ENTT
    sides.push_back(working<entt::registry>("entt", count, start, [=](entt::registry& registry, const auto& ids) {
        return sumOver(ids, [&positions = registry.storage<Position>()](entt::entity id) { return positions.get(id); });
    }));
    sides.push_back(working<entt::registry>("enttRegistry", count, start, [=](entt::registry& registry, auto& ids) {
        return sumOver(ids, [&registry](entt::entity id) { return registry.get<Position>(id); });
    }));
#endif
    compete(state, sides, passesOver(count));
}

ORRERY_AT_BOTH_SIZES(create, 15);
ORRERY_AT_BOTH_SIZES(destroy, 15);
ORRERY_AT_BOTH_SIZES(removeAndAdd, 15);
ORRERY_AT_BOTH_SIZES(randomGet, 15);

std::vector<Target> structureTargets()
{
    return {Target::speedUp("Create with two components, a range at once", "create", "orreryRange", "enttRange", 4),
            Target::speedUp("  one at a time", "create", "orrery", "entt", 4),
            Target::speedUp("Destroy, a range at once", "destroy", "orreryRange", "enttRange", 4),
            Target::speedUp("  one at a time", "destroy", "orrery", "entt", 4),
            Target::speedUp("Remove and add, a range at once", "removeAndAdd", "orreryRange", "enttRange", 2.5),
            Target::speedUp("  one at a time", "removeAndAdd", "orrery", "entt", 2.5),
            Target::speedUp("Random get, through the registry", "randomGet", "orreryRegistry", "enttRegistry", 2),
            Target::speedUp("  through a storage that was looked up once", "randomGet", "orrery", "entt", 2)};
}

const Section structureSection(2, "Changing and looking up entities: times faster than EnTT", structureTargets);

} // namespace
} // namespace orrery::bench
