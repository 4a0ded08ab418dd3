#pragma once

#include "ecs/query/Filter.h"

namespace orrery {

/// The declared type that has exactly these components, or null.
const EntityType* entityTypeOf(const WorldView& world, std::span<const TypeId> components);
const EntityType* entityTypeOf(const WorldView& world, Entity entity);

/// Matches the entities that are of the type.
Filter filterOf(const Schema& schema, const EntityType& type);

/// Entities that have the same components.
struct EntityGroup {
    std::vector<TypeId> components;
    std::string name; ///< Of the entity type, if one is declared.
    std::vector<Entity> entities;
};

/// The groups come in the order of their first rows.
std::vector<EntityGroup> groupByComponents(const WorldView& world, const RowSet& rows);

} // namespace orrery
