#pragma once

#include "ecs/reflect/Reflect.h"
#include "ecs/world/Schema.h"

namespace orrery {

struct Position {
    float x = 0;
    float y = 0;
};
ORRERY_REFLECT(Position, x, y)

/// In radians, from the x axis towards the y axis.
struct Rotation {
    float angle = 0;
};
ORRERY_REFLECT(Rotation, angle)

/// The entity's Position is in pixels from the top left of the view.
struct ScreenSpace {};
ORRERY_REFLECT(ScreenSpace)

/// A resource: the simulated seconds in one frame.
struct Time {
    double dt = 1.0 / 60;
};
ORRERY_REFLECT(Time, dt)

struct Name {
    std::string value;
};
ORRERY_REFLECT(Name, value)

/// Read it freely; change it with `Registry::setParent`, which keeps the hierarchy free of cycles.
struct Parent {
    Entity entity;
};
ORRERY_REFLECT(Parent, entity)

/// The columns that every registry has. They are not among an entity's components.
namespace intrinsic {
inline constexpr TypeId alive{0};
inline constexpr TypeId generation{1}; ///< A u32 for each index whose generation is not 0, alive or not.
inline constexpr TypeId name{2};
inline constexpr TypeId parent{3};
inline constexpr TypeId pending{4};    ///< Queued for destruction.
inline constexpr TypeId sourceId{5};   ///< A string: the entity's key in the file it was imported from.
inline constexpr TypeId definition{6}; ///< The entity only defines one of an imported engine's types.
inline constexpr TypeId extra{7};      ///< An `any`: what a world file said of the entity that was not understood.
} // namespace intrinsic

} // namespace orrery
