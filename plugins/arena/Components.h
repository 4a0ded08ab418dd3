#pragma once

#include "ecs/world/BuiltIns.h"
#include "plugins/examples/Common.h"

namespace arena {

using examples::Velocity;

/// A query for it finds both teams.
struct Faction {};
ORRERY_REFLECT(Faction)

struct Red : Faction {};
ORRERY_BASE(Red, Faction)
ORRERY_REFLECT(Red)

struct Blue : Faction {};
ORRERY_BASE(Blue, Faction)
ORRERY_REFLECT(Blue)

enum class Team : std::uint8_t { Red, Blue };
ORRERY_REFLECT_ENUM(Team, Red, Blue)

struct Spawner {
    Team team = Team::Red;
    float interval = 0.12F;
    float cooldown = 0;
    std::uint32_t mostAlive = 60;
    std::uint32_t spawned = 0;
};
ORRERY_REFLECT(Spawner, team, interval, cooldown, mostAlive, spawned)

struct Health {
    float current = 100;
    float max = 100;
};
ORRERY_REFLECT(Health, current, max)

struct Target {
    orrery::Entity entity;
};
ORRERY_REFLECT(Target, entity)

struct Weapon {
    float damage = 12;
    float range = 60;
    float reload = 0.5F;
    float cooldown = 0;
};
ORRERY_REFLECT(Weapon, damage, range, reload, cooldown)

/// Circles its parent, and dies with it.
struct Orbit {
    float radius = 12;
    float speed = 4;
    float angle = 0;
};
ORRERY_REFLECT(Orbit, radius, speed, angle)

/// A screen-space marker that slides right as Red takes the lead.
struct LeadMarker {
    float centre = 110;
    float reach = 70;
};
ORRERY_REFLECT(LeadMarker, centre, reach)

/// An event on the entity that was hit.
struct Hit {
    orrery::Entity attacker;
    float damage = 0;
};
ORRERY_REFLECT(Hit, attacker, damage)

/// An event on an entity that the end of the frame will destroy.
struct Died {
    Team team = Team::Red;
};
ORRERY_REFLECT(Died, team)

struct Rules {
    float speed = 70;
    float healingPerSecond = 3;
    float droneChance = 0.35F;
};
ORRERY_REFLECT(Rules, speed, healingPerSecond, droneChance)

struct Score {
    std::uint32_t red = 0;
    std::uint32_t blue = 0;
};
ORRERY_REFLECT(Score, red, blue)

struct Census {
    std::uint64_t joined = 0;
    std::uint64_t left = 0;
};
ORRERY_REFLECT(Census, joined, left)

} // namespace arena
