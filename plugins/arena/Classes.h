#pragma once

#include "ecs/Ecs.h"
#include "plugins/arena/Components.h"

namespace arena {

struct Unit {
    Team team = Team::Red;
    orrery::Position position = {};

    void initialise(orrery::EntityBuilder& entity) const
    {
        entity.with(position);
        if (team == Team::Red)
            entity.with<Red>();
        else
            entity.with<Blue>();
    }
};
ORRERY_REFLECT(Unit, team, position)

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the core calls each level's own, from the base down.
struct Base : Unit {
    std::uint32_t mostAlive = 60;

    void initialise(orrery::EntityBuilder& entity) const { entity.with(Spawner{.team = team, .mostAlive = mostAlive}); }
};
ORRERY_BASE(Base, Unit)
ORRERY_REFLECT(Base, mostAlive)

struct Fighter : Unit {
    float damage = 12;

    void initialise(orrery::EntityBuilder& entity) const
    {
        entity.with<orrery::Rotation>().with<Velocity>().with<Health>().with<Target>().with(Weapon{.damage = damage});
    }
};
ORRERY_BASE(Fighter, Unit)
ORRERY_REFLECT(Fighter, damage)

struct Captain : Fighter {
    float health = 200;

    void initialise(orrery::EntityBuilder& entity) const { entity.require<Health>() = {health, health}; }
};
ORRERY_BASE(Captain, Fighter)
ORRERY_REFLECT(Captain, health)

struct Drone : Unit {
    orrery::Entity owner = {};

    void initialise(orrery::EntityBuilder& entity) const
    {
        entity.with(orrery::Name{"drone"}).with(orrery::Parent{owner}).with<Orbit>();
    }
};
ORRERY_BASE(Drone, Unit)
ORRERY_REFLECT(Drone, owner)
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

} // namespace arena
