#pragma once

#include "ecs/world/FrozenView.h"
#include "ecs/world/RowSet.h"

namespace orrery::detail {

/// The indices at which presence or any bit of a field differs. Values that cannot be compared as they lie count too.
/// Shared pages cost nothing, and a null column stands for an empty one.
RowSet changedRows(const FrozenColumn* before, const FrozenColumn* after);

/// Null for a type that the world does not know yet.
inline const FrozenColumn* columnOrNull(const FrozenView& world, TypeId type)
{
    return world.knows(type) ? &world.column(type) : nullptr;
}

/// The entities that are alive in `world` but not in `other`, in ascending index.
std::vector<Entity> aliveOnlyIn(const FrozenView& world, const FrozenView& other);

} // namespace orrery::detail
