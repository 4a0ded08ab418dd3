#pragma once

#include "ecs/runtime/Registry.h"

/// Entities travel between worlds as the text of a small world file.
namespace orrery {

inline constexpr std::size_t mostCopiedEntities = 100'000;

/// With their descendants and the types that they use. A reference to another entity is kept as its path or id.
std::string entitiesAsJson(const WorldView& world, const std::vector<Entity>& entities);

/// Adds the entities of such a text, and any types that the world lacks. Returns those without a parent among them.
/// May throw halfway.
std::vector<Entity> pasteEntities(Registry& registry, const std::string& json);

} // namespace orrery
