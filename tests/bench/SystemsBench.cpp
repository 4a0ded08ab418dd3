// Whole frames: a game's worth of systems against EnTT, and one heavy system against bare threads.

#include "tests/bench/EnttMovers.h"
#include "tests/bench/Movers.h"
#include "tests/bench/Targets.h"

#include <cmath>
#include <thread>

namespace orrery::bench {
namespace {

struct Health {
    std::int32_t current = 100;
    std::int32_t most = 100;
};
ORRERY_REFLECT(Health, current, most)

struct Poison {
    std::int32_t damage = 2;
};
ORRERY_REFLECT(Poison, damage)

struct Sprite {
    std::uint32_t frame = 0;
    float depth = 0;
};
ORRERY_REFLECT(Sprite, frame, depth)

struct Heavy {};
struct Frozen {};

/// Calls `add` with each component of the entity of that number.
template <class Add>
void equip(std::size_t number, const Add& add)
{
    const auto has = [number](std::size_t trait, std::uint64_t percent) {
        return isAmong((number * 8) + trait, percent);
    };
    add(startOf(number));
    if (has(0, 70))
        add(speedOf(number));
    if (has(1, 50))
        add(Health());
    if (has(2, 10))
        add(Poison());
    if (has(3, 80))
        add(Sprite());
    if (has(4, 30))
        add(Heavy());
    if (has(5, 5))
        add(Frozen());
}

constexpr auto fall = [](Velocity& velocity) { velocity.y -= 0.125F; };
constexpr auto drag = [](Velocity& velocity) { velocity.x = (velocity.x * 0.5F) + 0.25F; };
constexpr auto hurt = [](Health& health, const Poison& poison) { health.current -= poison.damage; };
constexpr auto heal = [](Health& health) { health.current = std::min(health.current + 1, health.most); };
constexpr auto animate = [](Sprite& sprite) { sprite.frame = (sprite.frame + 1) % 16; };
constexpr auto layer = [](Sprite& sprite, const Position& position) { sprite.depth = position.y; };

constexpr auto digestOfHealth = [](const Health& health) { return static_cast<std::uint64_t>(health.current); };
constexpr auto digestOfSprite = [](const Sprite& sprite) { return std::bit_cast<std::uint64_t>(sprite); };

class OrreryGame {
public:
    using Id = Entity;

    OrreryGame()
    {
        m_registry.schedule().setExecutor(makeExecutor(1));
        add<Velocity, Require<Heavy>>("Fall", fall);
        add<Velocity>("Drag", drag);
        add<Position, const Velocity, Not<Frozen>>("Move", advance);
        add<Health, const Poison>("Hurt", hurt);
        add<Health>("Heal", heal);
        add<Sprite>("Animate", animate);
        add<Sprite, const Position>("Layer", layer);
    }

    Id spawn(std::size_t number)
    {
        const Id id = m_registry.createBare();
        equip(number, [&](auto component) { m_registry.add(id, component); });
        return id;
    }

    void destroy(Id id) { m_registry.destroy(id); }
    void runSystems() { m_registry.schedule().runFrame(); }

    std::uint64_t digest()
    {
        std::uint64_t sum = digestOfMovers(m_registry);
        m_registry.visit([&sum](const Health& health) { sum += digestOfHealth(health); });
        m_registry.visit([&sum](const Sprite& sprite) { sum += digestOfSprite(sprite); });
        return sum;
    }

private:
    template <class... Terms, class Body>
    void add(const char* name, Body body)
    {
        m_registry.addSystem(name, [body](const Query<Terms...>& rows) { rows.each(body); });
    }

    Registry m_registry;
};

#ifdef ORRERY_HAS_ENTT
/// A component can be owned by one group only, so the groups go to the loops that gain most.
template <bool UsesGroups>
class EnttGame {
public:
    using Id = entt::entity;

    Id spawn(std::size_t number)
    {
        const Id id = m_registry.create();
        equip(number, [&]<class Component>(Component component) {
            if constexpr (Tag<Component>)
                m_registry.emplace<Component>(id);
            else
                m_registry.emplace<Component>(id, component);
        });
        return id;
    }

    void destroy(Id id) { m_registry.destroy(id); }

    void runSystems()
    {
        m_registry.view<Velocity, Heavy>().each(fall);
        m_registry.view<Velocity>().each(drag);
        if constexpr (UsesGroups) {
            m_registry.group<Position, Velocity>(entt::get<>, entt::exclude<Frozen>).each(advance);
            m_registry.group<Health, Poison>().each(hurt);
        } else {
            m_registry.view<Position, const Velocity>(entt::exclude<Frozen>).each(advance);
            m_registry.view<Health, const Poison>().each(hurt);
        }
        m_registry.view<Health>().each(heal);
        m_registry.view<Sprite>().each(animate);
        if constexpr (UsesGroups)
            m_registry.group<Sprite>(entt::get<Position>).each(layer);
        else
            m_registry.view<Sprite, const Position>().each(layer);
    }

    std::uint64_t digest()
    {
        std::uint64_t sum = digestOfMovers(m_registry);
        m_registry.view<Health>().each([&sum](const Health& health) { sum += digestOfHealth(health); });
        m_registry.view<Sprite>().each([&sum](const Sprite& sprite) { sum += digestOfSprite(sprite); });
        return sum;
    }

private:
    entt::registry m_registry;
};
#endif

/// Each frame replaces a random 1% of the entities, and runs the systems.
template <class Game>
Side playing(const char* name, std::size_t count)
{
    const auto game = std::make_shared<Game>();
    std::vector<typename Game::Id> ids(count);
    for (std::size_t i = 0; i < count; ++i)
        ids[i] = game->spawn(i);
    std::function<void()> frame = [game, ids = std::move(ids), number = count]() mutable {
        for (const std::size_t end = number + (ids.size() / 100); number < end; ++number) {
            auto& id = ids[RandomStream(~number).next() % ids.size()];
            game->destroy(id);
            id = game->spawn(number);
        }
        game->runSystems();
    };
    for (int i = 0; i < 1000; ++i)
        frame();
    return {name, std::move(frame), [game] { return game->digest(); }};
}

void sevenSystems(benchmark::State& state, std::size_t count)
{
    std::vector sides{playing<OrreryGame>("orrery", count)};
#ifdef ORRERY_HAS_ENTT
    sides.push_back(playing<EnttGame<false>>("views", count));
    sides.push_back(playing<EnttGame<true>>("groups", count));
#endif
    compete(state, sides, 5);
}

constexpr auto swirl = [](Position& position, const Velocity& velocity) {
    for (int i = 0; i < 4; ++i)
        position = {std::sin(position.y) + velocity.x, std::cos(position.x) + velocity.y};
};

Side swirlingSystem(const char* name, std::size_t count, unsigned threads)
{
    const auto registry = std::make_shared<Registry>();
    addMovers(*registry, count);
    registry->schedule().setExecutor(makeExecutor(threads));
    registry->addSystem("Swirl",
                        [count](const Query<Position, const Velocity>& rows) { rows.splitThreads(count / 32, swirl); });
    return {name, [registry] { registry->schedule().runFrame(); }, [registry] { return digestOfMovers(*registry); }};
}

Side swirlingThreads(const char* name, std::size_t count, unsigned threads)
{
    const auto arrays = std::make_shared<MoverArrays>(count);
    const auto share = [arrays](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i)
            swirl(arrays->positions[i], arrays->velocities[i]);
    };
    const auto work = [share, count, threads] {
        std::jthread other;
        if (threads == 2)
            other = std::jthread(share, count / 2, count);
        share(0, count / threads);
    };
    return {name, work, [arrays] { return arrays->digest(); }};
}

void twoThreads(benchmark::State& state, std::size_t count)
{
    compete(state,
            {swirlingSystem("one", count, 1), swirlingSystem("two", count, 2), swirlingThreads("bareOne", count, 1),
             swirlingThreads("bareTwo", count, 2)},
            count < million ? 20 : 2);
    state.counters["speedUp"] = state.counters["one"] / state.counters["two"];
    state.counters["bareSpeedUp"] = state.counters["bareOne"] / state.counters["bareTwo"];
}

ORRERY_AT_BOTH_SIZES(sevenSystems, 9);
ORRERY_AT_BOTH_SIZES(twoThreads, 9);

std::vector<Target> systemsTargets()
{
    return {Target::speedUp("Seven systems, 1% respawned: times faster than EnTT views", "sevenSystems", "orrery",
                            "views", 2),
            Target::speedUp("  than EnTT groups", "sevenSystems", "orrery", "groups", 2),
            {"A heavy system's speed-up on two threads, to that of bare threads", "twoThreads/million.speedUp",
             "twoThreads/million.bareSpeedUp", 0.9, Target::Bound::AtLeast}};
}

const Section systemsSection(3, "Whole frames", systemsTargets);

} // namespace
} // namespace orrery::bench
