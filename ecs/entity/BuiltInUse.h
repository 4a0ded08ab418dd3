#pragma once

#include "ecs/WorldView.h"

/// Every registry has Orrery's built-in types, but another engine's game knows nothing of them.
namespace orrery {

/// Whether the world was read or recorded from another engine.
bool isForeignWorld(const WorldView& world);

/// Takes the value of the built-in Time away. Frames then last as long as they do by default.
void removeBuiltInTime(Registry& registry);

/// The types to list for the user: all of that role, except the built-in ones that a foreign world does not use.
std::vector<TypeId> offeredTypes(const WorldView& world, Role role);

} // namespace orrery
