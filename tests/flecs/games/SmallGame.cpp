// A small game in C++ for FlecsProbeTest: flecs_small_game LOOP. It runs four frames, and prints where its ship is.
#include <flecs.h>

#include "orrery_flecs.h"

#include <chrono>
#include <cmath>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

// NOLINTBEGIN(misc-use-internal-linkage, performance-enum-size): the types are as a game's would be.
namespace fleet {

struct Position {
    float x = 0;
    float y = 0;
};

/// Flecs is told nothing of its fields.
struct Velocity {
    float x = 0;
    float y = 0;
    flecs::entity_t towards = 0;
};

/// Flecs is told of the first only.
struct Gun {
    float interval = 0;
    float waited = 0;
};

enum class Mood : int { Calm = 0, Angry = 5 };

struct Orders {
    std::uint32_t bits = 0;
};

struct Log {
    std::string title;
    std::vector<int> days;
    Mood mood = Mood::Calm;
    Orders orders;
    std::int16_t marks[2] = {}; // NOLINT(modernize-avoid-c-arrays): Flecs reflects no other.
    flecs::entity_t phase = 0;
};

struct Weather {
    int wind = 0;
};

struct Start {};
struct Convoy {};
struct Physics {};

} // namespace fleet
// NOLINTEND(misc-use-internal-linkage, performance-enum-size)

namespace {

using namespace fleet;

constexpr int frameCount = 4;

void reflect(flecs::world& world)
{
    world.component<std::string>().opaque(flecs::String).serialize([](const auto* to, const std::string* text) {
        const char* characters = text->c_str();
        return to->value(flecs::String, static_cast<const void*>(&characters));
    });
    world.component<std::vector<int>>().opaque(world.vector<int>()).serialize([](const auto* to, const auto* days) {
        for (const int day : *days)
            to->value(day);
        return 0;
    });
    world.component<Mood>();
    world.component<Orders>().bit("Hold", 1U).bit("Fire", 0x80000000U);
    world.component<Position>().member<float>("x").member<float>("y");
    world.component<Gun>().member<float>("interval");
    world.component<Weather>().member<int>("wind");
    world.component<Log>()
        .member<std::string>("title")
        .member<std::vector<int>>("days")
        .member<Mood>("mood")
        .member<Orders>("orders")
        .member<std::int16_t>("marks", 2)
        .member(flecs::Entity, "phase");
}

flecs::entity populate(const flecs::world& world)
{
    const flecs::entity port = world.entity("port");
    const flecs::entity ship = world.entity("ship").child_of(port);
    ship.set<Position>({0, 0}).set<Velocity>({1, 2, port}).set<Gun>({3, 4}).set<Start, Position>({7, 8});
    ship.set<Log>({"Maiden \"voyage\"", {}, Mood::Angry, {0x80000001U}, {-1, 2}, flecs::OnUpdate});
    world.set<Weather>({5});
#if FLECS_VERSION_MINOR == 1 && FLECS_VERSION_PATCH >= 5
    world.entity(flecs::Parent{ship}, "boat");
#else
    world.entity("boat").child_of(ship);
#endif
#if FLECS_VERSION_MINOR == 0
    world.component<Convoy>().add(flecs::Union);
#endif
    ship.add<Convoy>(port);
    for (int i = 0; i < 9; ++i)
        world.entity().set<Position>({0, 0}).set<Velocity>({0, 1});
    return ship;
}

void sign(const ecs_iter_t* it, char mark)
{
    static_cast<Log*>(ecs_field_w_size(it, sizeof(Log), 0))->title += mark;
    orrery_draw_text(0, 0, 0, 0x00FF00, "%c", mark);
}

/// Makes the system Sign, or gives it another callback.
void setSigner(const flecs::world& world, ecs_iter_action_t callback)
{
    ecs_system_desc_t desc{};
    desc.entity = world.entity("Sign").add(flecs::OnStore).depends_on(flecs::OnStore);
    desc.callback = callback;
#if FLECS_VERSION_MINOR == 1 && FLECS_VERSION_PATCH >= 6
    if (ecs_has_id(world, desc.entity, flecs::System)) {
        ecs_system_update(world, desc.entity, &desc);
        return;
    }
#endif
    desc.query.expr = "fleet.Log";
    ecs_system_init(world, &desc);
}

void runOnOwnThreads(const flecs::world& world, const flecs::system& move)
{
    const auto work = [&](int stage) { ecs_run_worker(ecs_get_stage(world, stage), move, stage, 2, 1, nullptr); };
    world.frame_begin(1);
    world.readonly_begin(true);
    work(0);
    std::thread(work, 1).join();
    world.readonly_end();
    world.frame_end();
}

/// By how many seconds Flecs's clock and the time for which the game was held miss the true time.
class ClockCheck {
public:
    ClockCheck() { ecs_time_measure(&m_flecs); }

    void print()
    {
#ifndef ORRERY_OFF
        const double held = orrery_game ? static_cast<double>(orrery_time_held(orrery_game)) / 1e9 : 0;
        const double seen = ecs_time_measure(&m_flecs);
        const std::chrono::duration<double> passed = std::chrono::steady_clock::now() - m_start;
        orrery_log("held %f missed %f", held, std::abs(passed.count() - seen - held));
#endif
    }

private:
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
    ecs_time_t m_flecs{};
};

} // namespace

int main(int count, char** arguments)
{
    const std::string loop = count > 1 ? arguments[1] : "";
    flecs::world world;
    ClockCheck clock;
    orrery_flecs_attach(world);
    reflect(world);
    const flecs::entity ship = populate(world);

    // Only an edit sets it from here on.
    world.observer<const Position>().event(flecs::OnSet).each([](flecs::entity moved, const Position& position) {
        moved.set<Gun>({position.x, 0});
    });

    const flecs::entity late = world.entity("Late").add(flecs::Phase).depends_on(flecs::OnUpdate);
    const flecs::system write = world.system<Log>("Write").kind(late).each(
        [](Log& log) { log.days.push_back(static_cast<int>(log.days.size())); });
    const flecs::system move = world.system<Position, const Velocity>("fleet::Move")
                                   .multi_threaded()
                                   .each([](Position& position, const Velocity& velocity) {
                                       position.x += velocity.x;
                                       position.y += velocity.y;
                                       orrery_draw_sphere(position.x, position.y, 0, 1, ORRERY_SYSTEM_COLOR);
                                   });
    const flecs::system launch = world.system("Launch").run([](flecs::iter& it) { it.world().entity().add<Convoy>(); });
    world.system("Odd").expr("fleet.Gun, $kind($this), fleet.Convoy($kind)").kind(0).run([](flecs::iter& it) {
        it.fini();
    });
    setSigner(world, [](ecs_iter_t* it) { sign(it, '?'); });
    for (const flecs::entity system : {write, move, launch})
        system.add<Physics>();
    const flecs::entity physics = world.pipeline().with(flecs::System).with<Physics>().build();

    if (loop == "threads")
        world.set_threads(2);
    else if (loop == "own-threads")
        world.set_stage_count(2);
    for (int frame = 0; frame < frameCount; ++frame) {
        if (loop == "by-hand") {
            move.run();
            static_cast<Weather*>(ecs_get_mut_id(world, world.id<Weather>(), world.id<Weather>()))->wind += 1;
            launch.run();
            write.run();
        } else if (loop == "own-pipeline") {
            ecs_run_pipeline(world, physics, 1);
        } else if (loop == "own-threads") {
            runOnOwnThreads(world, move);
        } else {
            world.progress(1);
        }
        if (frame == 1) {
            clock.print();
            orrery_draw_line(0, 0, 0, 1, 1, 1, ORRERY_SYSTEM_COLOR);
            setSigner(world, [](ecs_iter_t* it) { sign(it, '!'); });
        }
    }
    const auto* position = static_cast<const Position*>(ecs_get_id(world, ship, world.id<Position>()));
    std::printf("%g %g\n", static_cast<double>(position->x), static_cast<double>(position->y));
}
