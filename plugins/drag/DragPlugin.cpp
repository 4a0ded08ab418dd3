#include "ecs/Ecs.h"
#include "inspector/sdk/Plugin.h"
#include "plugins/examples/Common.h"

namespace drag {
namespace {

using namespace orrery;
using examples::Velocity;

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

/// Bodies that slow down, with a bug to hunt: a body without mass gets a velocity of 0/0.
class DragPlugin final : public QObject, public Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void install(Registry& registry) const override
    {
        registry.ensureResource<Air>();
        registry.addSystem("Drag", slowDown);
        registry.addSystem("Move", moveOn);
    }
};

} // namespace
} // namespace drag

#include "DragPlugin.moc"
