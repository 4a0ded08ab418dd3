#pragma once

#include "ecs/WorldView.h"

namespace orrery {

/// The id that users see and type: the source id of an imported entity, otherwise the entity's own.
/// Among imported entities one made since has a leading "+", so that the two cannot clash.
/// An unresolved reference is its original text after a "?".
std::string idText(const WorldView& world, Entity entity);

/// Whether `idText` gives another engine's ids, which need not be the entities' indices.
bool hasForeignIds(const WorldView& world);

/// The name, or "#" and the id for an entity without one.
std::string entityLabel(const WorldView& world, Entity entity);

/// The names from its nearest ancestor that has none, joined by dots; a dot in a name follows a backslash.
std::string entityPath(const WorldView& world, Entity entity);

/// Finds a living entity by its id, its name, or the end of its path of names joined by "." or "/".
/// Throws when there is none, or several.
Entity findEntity(const WorldView& world, std::string_view text);

/// The living entity that has this id, as `idText` spells it.
std::optional<Entity> entityWithId(const WorldView& world, std::string_view id);

} // namespace orrery
