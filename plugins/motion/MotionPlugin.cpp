#include "ecs/Ecs.h"
#include "inspector/sdk/Plugin.h"
#include "plugins/examples/Common.h"

#include <cmath>

namespace motion {
namespace {

using namespace orrery;
using namespace examples;

struct Spin {
    float speed = 1;
};
ORRERY_REFLECT(Spin, speed)

/// Attach it to stop an entity: Movement leaves out those that have it.
struct Frozen {};
ORRERY_REFLECT(Frozen)

struct Bounds {
    float halfWidth = 400;
    float halfHeight = 250;
};
ORRERY_REFLECT(Bounds, halfWidth, halfHeight)

void movement(const Query<Position, const Velocity, Not<Frozen>>& movers, ResRead<Time> time,
              ResRead<Workload> workload)
{
    const auto dt = static_cast<float>(time->dt);
    movers.splitThreads([&](Position& position, const Velocity& velocity) {
        position.x += velocity.x * dt;
        position.y += velocity.y * dt;
        workload->spendOnRow();
    });
}

void spinning(const Query<Rotation, const Spin>& spinners, ResRead<Time> time)
{
    const auto dt = static_cast<float>(time->dt);
    spinners.each([dt](Rotation& rotation, const Spin& spin) { rotation.angle += spin.speed * dt; });
}

void bounce(const Query<const Position, Velocity>& movers, ResRead<Bounds> bounds)
{
    movers.each([&](const Position& position, Velocity& velocity) {
        if (std::abs(position.x) > bounds->halfWidth)
            velocity.x = std::copysign(velocity.x, -position.x);
        if (std::abs(position.y) > bounds->halfHeight)
            velocity.y = std::copysign(velocity.y, -position.y);
    });
}

/// Things that drift and bounce, slowly enough for their batches to be seen.
class MotionPlugin final : public QObject, public Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void install(Registry& registry) const override
    {
        registry.ensureResource<Workload>();
        registry.ensureResource<Bounds>();
        registry.addSystem("Movement", movement).inBatchesOf(50);
        registry.addSystem("Spinning", spinning);
        registry.addSystem("Bounce", bounce).inPhase(Phase::OnValidate);
    }
};

} // namespace
} // namespace motion

#include "MotionPlugin.moc"
