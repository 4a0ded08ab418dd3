#include "inspector/sdk/Plugin.h"
#include "plugins/arena/Classes.h"
#include "plugins/arena/Scenes.h"

#include <cmath>

namespace arena {
namespace {

using namespace orrery;
using examples::Workload;

float distanceBetween(const Position& from, const Position& to)
{
    return std::sqrt(((to.x - from.x) * (to.x - from.x)) + ((to.y - from.y) * (to.y - from.y)));
}

/// Keeps those who start together from firing in step.
void staggerWeapons(const Query<Entity, Weapon>& armed, Random random)
{
    armed.each([&](Entity owner, Weapon& weapon) { weapon.cooldown = random.stream(owner).between(0, weapon.reload); });
}

void spawnFighters(const Query<Entity, Spawner, const Position>& spawners,
                   const Query<const Parent, Require<Health>>& fighters, ResRead<Rules> rules, ResRead<Time> time,
                   Random random, Commands commands)
{
    spawners.each([&](Entity base, Spawner& spawner, const Position& at) {
        spawner.cooldown = std::max(spawner.cooldown - static_cast<float>(time->dt), 0.0F);
        std::uint32_t alive = 0;
        fighters.each([&](const Parent& parent) { alive += parent.entity == base ? 1U : 0U; });
        if (spawner.cooldown > 0 || alive >= spawner.mostAlive)
            return;
        spawner.cooldown = spawner.interval;
        RandomStream dice = random.stream(base);
        const float x = at.x + dice.between(-30, 30);
        const Unit recruit{spawner.team, {x, at.y + dice.between(-220, 220)}};
        const Name name{(spawner.team == Team::Red ? "red " : "blue ") + std::to_string(++spawner.spawned)};
        const Entity fighter = commands.spawn(name, Parent{base}, Fighter{recruit, dice.between(8, 16)});
        if (dice.between(0, 1) < rules->droneChance)
            commands.spawn(Drone{recruit, fighter});
    });
}

void chooseTargets(const Query<const Position, Target, Maybe<Red>>& hunters,
                   const Query<Entity, const Position, Maybe<Red>, Require<Health>>& prey, ResRead<Workload> workload)
{
    hunters.splitThreads([&](const Position& from, Target& target, bool hunterIsRed) {
        workload->spendOnRow();
        target = {};
        float nearest = std::numeric_limits<float>::infinity();
        prey.each([&](Entity other, const Position& to, bool preyIsRed) {
            if (hunterIsRed != preyIsRed && distanceBetween(from, to) < nearest) {
                nearest = distanceBetween(from, to);
                target.entity = other;
            }
        });
    });
}

void heal(const Query<Health>& living, ResRead<Rules> rules, ResRead<Time> time, ResRead<Workload> workload)
{
    const float amount = rules->healingPerSecond * static_cast<float>(time->dt);
    living.each([&](Health& health) {
        workload->spendOnRow();
        if (health.current > 0)
            health.current = std::min(health.current + amount, health.max);
    });
}

void chase(const Query<const Position, const Target, const Weapon, Velocity, Rotation>& hunters,
           Read<Position> positions, ResRead<Rules> rules, ResRead<Workload> workload)
{
    hunters.splitThreads(
        [&](const Position& from, const Target& target, const Weapon& weapon, Velocity& velocity, Rotation& rotation) {
            workload->spendOnRow();
            velocity = {};
            const Position* to = positions.find(target.entity);
            if (!to)
                return;
            rotation.angle = std::atan2(to->y - from.y, to->x - from.x);
            if (distanceBetween(from, *to) > weapon.range)
                velocity = {std::cos(rotation.angle) * rules->speed, std::sin(rotation.angle) * rules->speed};
        });
}

void attack(const Query<Entity, const Position, const Target, Weapon>& hunters, Read<Position> positions,
            EventWrite<Hit> hits, ResRead<Time> time, ResRead<Workload> workload)
{
    hunters.splitThreads([&](Entity hunter, const Position& from, const Target& target, Weapon& weapon) {
        workload->spendOnRow();
        weapon.cooldown = std::max(weapon.cooldown - static_cast<float>(time->dt), 0.0F);
        const Position* to = positions.find(target.entity);
        if (to && weapon.cooldown == 0 && distanceBetween(from, *to) <= weapon.range) {
            weapon.cooldown = weapon.reload;
            hits.raise(target.entity, {hunter, weapon.damage});
        }
    });
}

void movement(const Query<Position, const Velocity>& movers, ResRead<Time> time)
{
    const auto dt = static_cast<float>(time->dt);
    movers.splitThreads([dt](Position& position, const Velocity& velocity) {
        position = {position.x + (velocity.x * dt), position.y + (velocity.y * dt)};
    });
}

void orbitParents(const Query<Entity, Orbit, const Parent>& drones, Write<Position> positions, ResRead<Time> time)
{
    drones.each([&](Entity drone, Orbit& orbit, const Parent& parent) {
        orbit.angle += orbit.speed * static_cast<float>(time->dt);
        const Position* centre = positions.find(parent.entity);
        if (Position* own = positions.find(drone); own && centre)
            *own = {centre->x + (std::cos(orbit.angle) * orbit.radius),
                    centre->y + (std::sin(orbit.angle) * orbit.radius)};
    });
}

void applyDamage(EventRead<Hit> hits, Write<Health> healths)
{
    hits.each([&](Entity victim, const Hit& hit) {
        if (Health* health = healths.find(victim))
            health->current -= hit.damage;
    });
}

void death(const Query<Entity, Require<Health>, Maybe<Red>, LessOrEqual<&Health::current, 0>>& slain,
           EventWrite<Died> deaths, Commands commands)
{
    slain.each([&](Entity entity, bool red) {
        deaths.raise(entity, {red ? Team::Red : Team::Blue});
        commands.destroy(entity);
    });
}

class KeepScore : public System {
public:
    static void update(EventRead<Died> deaths, ResWrite<Score> score)
    {
        deaths.each([&](Entity, const Died& died) { ++(died.team == Team::Red ? score->blue : score->red); });
    }

    void setUp(SystemHandle& self) override
    {
        self.inPhase(Phase::PostUpdate).on(sceneUnloaded, [](Registry& registry) { registry.resource<Score>() = {}; });
    }
};

void takeCensus(const PersistentQuery<const Health>& fighters, ResWrite<Census> census)
{
    census->joined += fighters.added().size();
    census->left += fighters.removed().size();
}

void showLead(const Query<Position, const LeadMarker, Require<ScreenSpace>>& markers, ResRead<Score> score)
{
    const float lead = std::tanh((static_cast<float>(score->red) - static_cast<float>(score->blue)) / 10);
    markers.each(
        [lead](Position& position, const LeadMarker& marker) { position.x = marker.centre + (lead * marker.reach); });
}

/// Two teams that spawn, fight and die: classes, scenes, commands, events, and systems that run side by side.
class ArenaPlugin final : public QObject, public Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void install(Registry& registry) const override
    {
        registry.registerComponent<Red>();
        registry.registerComponent<Blue>();
        registry.registerComponent<Spawner>({.storage = mapStorage()});
        registry.registerComponent<LeadMarker>({.storage = mapStorage()});
        registry.ensureResource<Rules>();
        registry.ensureResource<Score>();
        registry.ensureResource<Workload>();
        registry.ensureResource<Census>();
        registry.registerClass<Base>();
        registry.registerClass<Fighter>();
        registry.registerClass<Captain>();
        registry.registerClass<Drone>();
        registry.declareEntityType<Position, Red, Spawner>("RedBase");
        registry.declareEntityType<Position, Blue, Spawner>("BlueBase");
        addScenes(registry);

        registry.addSystem("StaggerWeapons", staggerWeapons).inPhase(Phase::OnLoad).once();

        registry.addSystem("SpawnFighters", spawnFighters).inPhase(Phase::PreUpdate);
        registry.schedule().addSync().inPhase(Phase::PreUpdate); // So that recruits choose a target at once.
        registry.addSystem("ChooseTargets", chooseTargets).inPhase(Phase::PreUpdate).inBatchesOf(32);
        registry.addSystem("Heal", heal);
        registry.addSystem("Chase", chase).inBatchesOf(64);
        registry.addSystem("Attack", attack).inBatchesOf(64);
        registry.addSystem("Movement", movement).inBatchesOf(64);
        registry.addSystem("OrbitParents", orbitParents);
        registry.addSystem("ApplyDamage", applyDamage).inPhase(Phase::PostUpdate);
        registry.addSystem("Death", death).inPhase(Phase::PostUpdate);
        registry.addSystem<KeepScore>();
        registry.addSystem("TakeCensus", takeCensus).inPhase(Phase::PostUpdate);
        registry.addSystem("ShowLead", showLead).inPhase(Phase::OnStore).atRate(6);
    }
};

} // namespace
} // namespace arena

#include "ArenaPlugin.moc"
