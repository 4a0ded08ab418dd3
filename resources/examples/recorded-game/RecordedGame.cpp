// A game on orrery::ecs that records itself:
//   recorded_game game.orrery
//   orrery blame game.orrery ball Position.y

#include "ecs/Ecs.h"
#include "ecs/record/GameRecorder.h"

#include <iostream>

namespace {

struct Velocity {
    float y = 0;
};
ORRERY_REFLECT(Velocity, y)

} // namespace

int main(int argc, char** argv)
try {
    using namespace orrery;

    Registry registry;
    registry.spawn(Name{"ball"}, Position{0, -100}, Velocity());
    registry.addSystem("Fall", [](const Query<Position, Velocity>& balls) {
        balls.each([](Position& position, Velocity& velocity) { position.y += ++velocity.y; });
    });
    registry.addSystem("Bounce", [](const Query<const Position, Velocity>& balls) {
        balls.each([](const Position& position, Velocity& velocity) {
            velocity.y = position.y > 0 ? -std::abs(velocity.y) : velocity.y;
        });
    });

    const GameRecorder recorder(registry, argc > 1 ? argv[1] : "game.orrery");
    for (int frame = 0; frame < 120; ++frame)
        registry.schedule().runFrame();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
