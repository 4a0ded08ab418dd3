#include "plugins/drag/DragPlugin.h"

#include "ecs/Ecs.h"

namespace drag {
namespace {

using namespace orrery;

struct Velocity {
    float x = 0;
    float y = 0;
};
ORRERY_REFLECT(Velocity, x, y)

struct Mass {
    float value = 1;
};
ORRERY_REFLECT(Mass, value)

/// The air resists movement along x only.
struct Air {
    float resistance = 0.5F;
};
ORRERY_REFLECT(Air, resistance)

void slowDown(const Query<Velocity, const Mass>& bodies, ResRead<Air> air, ResRead<Time> time)
{
    const auto dt = static_cast<float>(time->dt);
    bodies.each(
        [&](Velocity& velocity, const Mass& mass) { velocity.x -= air->resistance * velocity.x / mass.value * dt; });
}

void moveOn(const Query<Position, const Velocity>& bodies, ResRead<Time> time)
{
    const auto dt = static_cast<float>(time->dt);
    bodies.each([dt](Position& position, const Velocity& velocity) {
        position = {position.x + (velocity.x * dt), position.y + (velocity.y * dt)};
    });
}

} // namespace

void DragPlugin::install(Registry& registry) const
{
    registry.ensureResource<Air>();
    registry.addSystem("Drag", slowDown);
    registry.addSystem("Move", moveOn);
}

} // namespace drag
