// A random EnTT game that writes down its own state, as Judge.h describes. It builds with every version that the probe
// supports. Its arguments are a seed, the file for that truth, and optionally the probe's budget.

#define ENTT_PACKED_PAGE 16 // So that a small world has several pages.

#include "orrery_entt.hpp"

#include <array>
#include <cstdlib>
#include <fstream>
#include <random>
#include <thread>

#if defined(WIDE_ENTITIES) && ORRERY_ENTT_VERSION == 304
ENTT_OPAQUE_TYPE(Entity, std::uint32_t); // With 64 bits, that version fails its own assertions.
ORRERY_ENTT_ENTITY(Entity);
#elif defined(WIDE_ENTITIES)
enum class Entity : std::uint64_t {};
ORRERY_ENTT_ENTITY(Entity);
#else
using Entity = entt::entity;
#endif

struct Position {
    float x;
    float y;
};

struct Velocity {
    float x;
    float y;
};

enum class Mood : std::uint8_t { Calm, Angry };

struct Health {
    Mood mood;
    const void* unrecorded;
    std::int16_t hp;
    unsigned lives : 3;
};

struct Target {
    Entity entity;
};

struct Frozen {};

struct Label {
    std::string text;
    int uses;
};

/// Removing one leaves a tombstone.
struct Anchor {
    static constexpr bool in_place_delete = true;
    int depth;
};

template <std::size_t Size>
struct Paged {
    static constexpr std::size_t page_size = Size;
    static constexpr bool in_place_delete = Size > 1;
    int depth;
};

/// It has no storage until the game is under way.
struct Late {
    int depth;
};

struct Score {
    int points;
};

#if ORRERY_ENTT_VERSION == 308
template <>
struct entt::component_traits<Anchor> : entt::basic_component_traits {
    using in_place_delete = std::true_type;
};
#elif ORRERY_ENTT_VERSION == 309
template <>
struct entt::component_traits<Anchor> : entt::basic_component_traits {
    static constexpr bool in_place_delete = true;
};
#endif

namespace {

constexpr int frameCount = 25;
[[maybe_unused]] constexpr entt::id_type spareStorage = 0xABC;

std::string json(Entity entity)
{
    constexpr unsigned indexBits = sizeof(Entity) == 8 ? 32 : 20;
    if (entity == entt::null)
        return "null";
    const auto id = static_cast<std::uint64_t>(entity);
    const std::string version = id >> indexBits == 0 ? "" : 'v' + std::to_string(id >> indexBits);
    return '"' + std::to_string(id & ((std::uint64_t{1} << indexBits) - 1)) + version + '"';
}

template <class Vector>
auto json(const Vector& value) -> decltype(std::to_string(value.x))
{
    return R"({"x":)" + std::to_string(value.x) + R"(,"y":)" + std::to_string(value.y) + '}';
}

template <class Deep>
auto json(const Deep& value) -> decltype(std::to_string(value.depth))
{
    return R"({"depth":)" + std::to_string(value.depth) + '}';
}

std::string json(const Health& health)
{
    return std::string(R"({"mood":)") + (health.mood == Mood::Calm ? R"("Calm")" : R"("Angry")") + R"(,"hp":)" +
           std::to_string(health.hp) + R"(,"lives":)" + std::to_string(health.lives) + '}';
}

std::string json(const Target& target)
{
    return R"({"entity":)" + json(target.entity) + '}';
}

std::string json(const Label& label)
{
    return R"({"text":")" + label.text + R"(","uses":)" + std::to_string(label.uses) + '}';
}

class Game {
public:
    Game(unsigned seed, const char* truth) : m_random(seed), m_truth(truth)
    {
        m_truth << R"({"types":["Position","Velocity","Health","Health_00000abc","Target","Frozen","Label","Anchor",)"
                << R"("Paged<1>","Paged<4>","Late"],"resources":["Score"]})" << '\n';
        if (chance(2))
            populate();
        orrery_entt_attach(m_registry);
        orrery_field("text", &Label::text);
        orrery_watch("Score", m_score);
        populate();
    }

    bool play()
    {
        using System = std::pair<const char*, void (Game::*)()>;
        std::array systems = {System{"Move", &Game::move},   System{"Steer", &Game::steer},
                              System{"Hurt", &Game::hurt},   System{"Rename", &Game::rename},
                              System{"Churn", &Game::churn}, System{"Refit", &Game::refit},
                              System{"Sort", &Game::sort},   System{"Idle", &Game::idle}};
        std::shuffle(systems.begin(), systems.end(), m_random);
        for (m_frame = 1; m_frame <= frameCount; ++m_frame) {
            if (chance(5))
                meddle();
            if (chance(40))
                restart();
            writeTruth("");
            for (const auto& [name, run] : systems) {
                if (!chance(8))
                    runSystem(name, run);
            }
            orrery_end_frame();
            writeTruth("(end)");
        }
        return m_truth.flush().good();
    }

private:
    int below(std::size_t limit) { return static_cast<int>(m_random() % limit); }
    bool chance(std::size_t oneIn) { return below(oneIn) == 0; }
    float coordinate() { return static_cast<float>(below(17) - 8) / 4; }
    Entity anyone() { return m_living[m_random() % m_living.size()]; }

    void runSystem(const char* name, void (Game::*run)())
    {
        orrery_system(name);
        (this->*run)();
        if (chance(15))
            meddle();
        writeTruth(name);
        if (chance(20)) {
            orrery_end_system();
            meddle();
            writeTruth("");
        }
    }

    template <class Type>
    [[nodiscard]] bool has(Entity entity) const
    {
#if ORRERY_ENTT_VERSION >= 307
        return m_registry.all_of<Type>(entity);
#else
        return m_registry.has<Type>(entity);
#endif
    }

    template <class Type, class... Fields>
    void toggle(Entity entity, Fields... fields)
    {
        if (has<Type>(entity))
            m_registry.remove<Type>(entity);
        else
            m_registry.emplace<Type>(entity, fields...);
    }

    void toggleSomething(Entity entity)
    {
        switch (below(11)) {
        case 0:
            toggle<Position>(entity, coordinate(), 1.0F);
            break;
        case 1:
            toggle<Velocity>(entity, coordinate(), 0.5F);
            break;
        case 2:
            toggle<Health>(entity, Health{Mood::Calm, this, 100, 5});
            break;
        case 3:
            toggle<Target>(entity, chance(4) ? static_cast<Entity>(entt::null) : anyone());
            break;
        case 4:
            toggle<Frozen>(entity);
            break;
        case 5:
            toggle<Label>(entity, "a text too long to lie in the string itself", 0);
            break;
        case 6:
            toggle<Anchor>(entity, below(99));
            break;
        case 7:
            toggle<Paged<1>>(entity, below(99));
            break;
        case 8:
            toggle<Paged<4>>(entity, below(99));
            break;
        case 9:
            m_hasLate = m_frame > 5;
            if (m_hasLate)
                toggle<Late>(entity, below(99));
            break;
        default:
#if ORRERY_ENTT_VERSION >= 309
            if (auto& spare = m_registry.storage<Health>(spareStorage); !spare.remove(entity))
                spare.emplace(entity, Health{Mood::Angry, nullptr, 7, 1});
#endif
            break;
        }
    }

    void spawn()
    {
        m_living.push_back(m_registry.create());
        for (int count = below(12); count > 0; --count)
            toggleSomething(m_living.back());
    }

    void populate()
    {
        for (int count = 5 + below(40); count > 0; --count)
            spawn();
    }

    /// As a game does for a new level: every storage is replaced.
    void restart()
    {
        m_registry = {};
        m_living.clear();
        populate();
    }

    /// A write that the probe has no reason to expect.
    void meddle()
    {
        const Entity entity = anyone();
        if (auto* position = m_registry.try_get<Position>(entity); position && chance(2))
            position->y += 1;
        else if (auto* anchor = m_registry.try_get<Anchor>(entity))
            ++anchor->depth;
        else if (auto* paged = m_registry.try_get<Paged<4>>(entity))
            ++paged->depth;
        else if (chance(2))
            toggleSomething(entity);
        else
            ++m_score.points;
    }

    void move()
    {
        m_registry.group<Position, Velocity>().each([](Position& position, const Velocity& velocity) {
            position.x += velocity.x;
            position.y += velocity.y;
        });
    }

    void steer()
    {
        const auto view = m_registry.view<Velocity>();
        const std::vector<Entity> all(view.begin(), view.end());
        const auto turn = [&](std::size_t first) {
            for (std::size_t i = first; i < all.size(); i += 3) {
                auto& velocity = view.get<Velocity>(all[i]);
                velocity = {velocity.y, 0 - velocity.x};
            }
        };
        std::array workers = {std::thread(turn, 1), std::thread(turn, 2)};
        turn(0);
        for (std::thread& worker : workers)
            worker.join();
    }

    void hurt()
    {
        m_registry.view<Health>().each([this](Health& health) {
            health.unrecorded = health.unrecorded ? nullptr : this;
            if (chance(3))
                health = {chance(2) ? Mood::Angry : Mood::Calm, this, static_cast<std::int16_t>(health.hp - 9), 2};
        });
    }

    void rename()
    {
        m_registry.view<Label>().each([this](Label& label) {
            if (chance(4))
                label.text.back() = static_cast<char>('a' + below(26));
            label.uses += chance(4) ? 1 : 0;
        });
    }

    void churn()
    {
        for (int count = below(5); count > 0 && m_living.size() > 1; --count) {
            const auto doomed = m_living.begin() + below(m_living.size());
            m_registry.destroy(*doomed);
            m_living.erase(doomed);
        }
        for (int count = below(5); count > 0; --count)
            spawn();
    }

    void refit()
    {
        for (int count = below(8); count > 0; --count)
            toggleSomething(anyone());
    }

    void sort()
    {
        m_registry.sort<Health>([](const Health& left, const Health& right) { return left.hp < right.hp; });
#if ORRERY_ENTT_VERSION >= 308
        if (chance(4))
            m_registry.compact<Anchor>();
#endif
    }

    void idle() {}

    template <class Type>
    void describe(std::string& text, Entity entity, const char* name) const
    {
        if (!has<Type>(entity))
            return;
        text += std::string(",\"") + name + "\":";
        if constexpr (std::is_empty_v<Type>)
            text += "{}";
        else
            text += json(m_registry.get<Type>(entity));
    }

    std::string componentsOf(Entity entity)
    {
        std::string text;
        describe<Position>(text, entity, "Position");
        describe<Velocity>(text, entity, "Velocity");
        describe<Health>(text, entity, "Health");
        describe<Target>(text, entity, "Target");
        describe<Frozen>(text, entity, "Frozen");
        describe<Label>(text, entity, "Label");
        describe<Anchor>(text, entity, "Anchor");
        describe<Paged<1>>(text, entity, "Paged<1>");
        describe<Paged<4>>(text, entity, "Paged<4>");
        if (m_hasLate)
            describe<Late>(text, entity, "Late");
#if ORRERY_ENTT_VERSION >= 309
        if (const auto& spare = m_registry.storage<Health>(spareStorage); spare.contains(entity))
            text += R"(,"Health_00000abc":)" + json(spare.get(entity));
#endif
        return text.erase(0, 1);
    }

    void writeTruth(const char* after)
    {
        m_truth << R"({"frame":)" << m_frame << R"(,"after":")" << after << R"(","entities":{)";
        for (const Entity entity : m_living)
            m_truth << (entity == m_living.front() ? "" : ",") << json(entity) << ":{" << componentsOf(entity) << '}';
        m_truth << R"(},"resources":{"Score":{"points":)" << m_score.points << "}}}\n";
    }

    std::mt19937 m_random;
    std::ofstream m_truth;
    entt::basic_registry<Entity> m_registry;
    std::vector<Entity> m_living;
    Score m_score = {};
    int m_frame = 0;
    bool m_hasLate = false;
};

} // namespace

int main(int argc, char** argv)
{
    if (argc < 3)
        return 2;
    Game game(static_cast<unsigned>(std::strtoul(argv[1], nullptr, 10)), argv[2]);
    if (argc > 3)
        orrery_set_budget(orrery_game, std::strtoull(argv[3], nullptr, 10));
    return game.play() ? 0 : 1;
}
