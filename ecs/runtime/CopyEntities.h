#pragma once

#include "ecs/world/WorldView.h"

#include <functional>

namespace orrery {

// Copying within a world, or into another, where types go by name.

using EntityMap = std::function<Entity(Entity)>;

/// Returns the copies, in the same order. References among the entities lead to the copies, and `outsider` says what
/// any other becomes. In another world, those without a parent among them are roots. May throw halfway.
std::vector<Entity> copyEntities(const WorldView& from, std::span<const Entity> originals, Registry& into,
                                 const EntityMap& outsider);

/// Gives an entity a copy of the value, or the world if the entity is null. `counterpart` gets each reference.
void copyValue(const TypePtr& type, const void* value, Registry& into, Entity holder, TypeId target,
               const EntityMap& counterpart);

/// The registry's type of that name. It is declared if there is none, or only a built-in one that nothing uses.
TypeId matchingType(Registry& into, TypeInfo info);

} // namespace orrery
