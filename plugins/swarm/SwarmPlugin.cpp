#include "ecs/Ecs.h"
#include "inspector/sdk/Plugin.h"
#include "plugins/examples/Common.h"

#include <cmath>
#include <numbers>

namespace swarm {
namespace {

using namespace orrery;
using examples::Velocity;

/// A member's place in the swarm, counted from 0.
struct Health {
    std::int32_t hp = 0;
};
ORRERY_REFLECT(Health, hp)

struct Swarm {
    std::uint32_t size = 1000000;
    std::uint32_t replacedEachFrame = 100;
    float pull = 0.09F;
};
ORRERY_REFLECT(Swarm, size, replacedEachFrame, pull)

constexpr std::uint32_t mostMembers = 10000000;

/// Somewhere along one of three arms, as they lie after turning by that angle.
Position placeOf(Entity member, float turned)
{
    constexpr float armGap = 2 * std::numbers::pi_v<float> / 3;
    RandomStream dice(RandomStream::mixed(member.index, member.generation));
    const float along = dice.between(0, 1);
    const float radius = 1000 * along * std::sqrt(along);
    const float spread = dice.between(-1, 1);
    const float angle =
        turned + (armGap * static_cast<float>(member.index % 3)) - (6 * along) + (spread * spread * spread);
    const float wander = dice.between(-25, 25);
    return {(radius + wander) * std::cos(angle), (radius + wander) * std::sin(angle)};
}

void addMembers(Registry& registry, std::size_t count, float pull)
{
    const float turnRate = std::sqrt(std::max(pull, 0.0F));
    const double seconds = static_cast<double>(registry.schedule().state().frame) * frameSeconds(registry);
    std::vector<Entity> members(count);
    std::vector<Position> positions(count);
    std::vector<Velocity> velocities(count);
    std::vector<Health> healths(count);
    registry.createMany(members);
    for (std::size_t i = 0; i < count; ++i) {
        positions[i] = placeOf(members[i], turnRate * static_cast<float>(seconds));
        velocities[i] = {-turnRate * positions[i].y, turnRate * positions[i].x};
        healths[i] = {static_cast<std::int32_t>(members[i].index) - 1};
    }
    registry.addEach(members, positions);
    registry.addEach(members, velocities);
    registry.addEach(members, healths);
}

/// Replaces the next few members in turn, and adds or removes others until there are as many as Swarm says.
void populate(Registry& registry)
{
    const Swarm swarm = registry.resource<const Swarm>();
    if (swarm.size > mostMembers)
        throw Error("Swarm.size is " + std::to_string(swarm.size) + ", and may be at most " +
                    std::to_string(mostMembers));
    const auto members = registry.query<Entity, Require<Health>>();
    if (members.count() > swarm.size) {
        const std::vector<Entity> all = members.entities();
        registry.destroyMany(std::span(all).subspan(swarm.size));
    }
    const std::uint64_t replaced = std::min(swarm.replacedEachFrame, swarm.size);
    for (std::uint64_t i = 0; i < replaced; ++i) {
        const auto index =
            static_cast<EntityIndex>(1 + (((registry.schedule().state().frame * replaced) + i) % swarm.size));
        if (const Entity member = registry.entityAt(index); registry.has<Health>(member))
            registry.destroy(member);
    }
    addMembers(registry, swarm.size - members.count(), swarm.pull);
}

void attract(const Query<const Position, Velocity>& members, ResRead<Swarm> swarm, ResRead<Time> time)
{
    members.splitThreads([step = swarm->pull * static_cast<float>(time->dt)](const Position& at, Velocity& velocity) {
        velocity.x -= at.x * step;
        velocity.y -= at.y * step;
    });
}

void drift(const Query<Position, const Velocity>& members, ResRead<Time> time)
{
    members.splitThreads([dt = static_cast<float>(time->dt)](Position& at, const Velocity& velocity) {
        at.x += velocity.x * dt;
        at.y += velocity.y * dt;
    });
}

/// Makes a spiral of as many entities as it is asked for, and keeps them turning.
class SwarmPlugin final : public QObject, public Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void install(Registry& registry) const override
    {
        constexpr std::size_t batchSize = 125000;
        registry.registerComponent<Velocity>();
        registry.registerComponent<Health>();
        registry.ensureResource<Swarm>();
        registry.addSystem("Populate", populate).inPhase(Phase::OnLoad);
        registry.addSystem("Attract", attract).inBatchesOf(batchSize);
        registry.addSystem("Drift", drift).inBatchesOf(batchSize);
    }
};

} // namespace
} // namespace swarm

#include "SwarmPlugin.moc"
