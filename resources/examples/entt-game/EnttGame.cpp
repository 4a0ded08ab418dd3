// An EnTT game with a bug: the knight's health rises past its maximum. To find the system that does it:
//   entt_game game.orrery
//   orrery run game.orrery --break 'Health where Health.current > Health.max'
//   orrery blame game.orrery knight Health.current

#include "ecs/record/EnttRecorder.h"

#include <iostream>
#include <thread>

namespace {

struct Position {
    float x = 0;
    float y = 0;
};

struct Velocity {
    float x = 0;
    float y = 0;
};

struct Health {
    int current = 100;
    int max = 100;
};

struct Arrow {
    entt::entity target = entt::null;
};

struct Blessed {};

struct Label {
    std::string text;
};

void shoot(entt::registry& registry, entt::entity target)
{
    if (!registry.view<Arrow>().empty())
        return;
    const entt::entity arrow = registry.create();
    registry.emplace<Arrow>(arrow, target);
    registry.emplace<Position>(arrow, -200.0F, 0.0F);
    registry.emplace<Velocity>(arrow, 10.0F, 0.0F);
}

void move(entt::registry& registry)
{
    for (auto [entity, position, velocity] : registry.view<Position, const Velocity>().each())
        position = {position.x + velocity.x, position.y + velocity.y};
}

void hit(entt::registry& registry)
{
    for (auto [entity, arrow, position] : registry.view<const Arrow, const Position>().each()) {
        if (position.x >= registry.get<Position>(arrow.target).x) {
            registry.get<Health>(arrow.target).current -= 10;
            registry.destroy(entity);
        }
    }
}

void heal(entt::registry& registry)
{
    for (auto [entity, health] : registry.view<Health, Blessed>().each())
        health.current += health.current < health.max ? 4 : 0;
}

} // namespace

/// Takes the recording's path, and how many frames to run at 60 a second.
int main(int argc, char** argv)
try {
    const std::string path = argc > 1 ? argv[1] : "game.orrery";
    const int frames = argc > 2 ? std::stoi(argv[2]) : 60;

    entt::registry registry;
    const entt::entity knight = registry.create();
    registry.emplace<Label>(knight, "knight");
    registry.emplace<Position>(knight);
    registry.emplace<Health>(knight);
    registry.emplace<Blessed>(knight);

    orrery::EnttRecorder recorder(registry, path);
    recorder.component<Position>("Position").field("x", &Position::x).field("y", &Position::y);
    recorder.component<Velocity>("Velocity").field("x", &Velocity::x).field("y", &Velocity::y);
    recorder.component<Health>("Health").field("current", &Health::current).field("max", &Health::max);
    recorder.component<Arrow>("Arrow").field("target", &Arrow::target);
    recorder.component<Blessed>("Blessed");
    recorder.names(&Label::text);

    for (int frame = 0; frame < frames; ++frame) {
        recorder.beginFrame();
        shoot(registry, knight);
        recorder.endSystem("shoot");
        move(registry);
        recorder.endSystem("move");
        hit(registry);
        recorder.endSystem("hit");
        heal(registry);
        recorder.endSystem("heal");
        recorder.endFrame();
        std::this_thread::sleep_for(std::chrono::milliseconds(16));
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
