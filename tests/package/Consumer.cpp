#include "ecs/Ecs.h"

#include <iostream>

int main()
try {
    using namespace orrery;

    Registry registry;
    registry.schedule().setExecutor(makeExecutor(2));
    for (int i = 0; i < 100; ++i)
        registry.create();
    registry.addSystem("Move", [](const Query<Position>& movers) {
        movers.splitThreads(10, [](Position& position) { position.x += 2; });
    });
    registry.schedule().runFrame();

    float distance = 0;
    registry.query<const Position>().each([&](const Position& position) { distance += position.x; });
    std::cout << "moved " << distance << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
