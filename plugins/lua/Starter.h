#pragma once

#include "ecs/world/WorldView.h"
#include "inspector/sdk/ScriptDefinition.h"

namespace orrery::lua {

/// Moves the matches if they have a Position and something to move it by. Otherwise it counts a field up, or prints.
/// Throws QueryError.
ScriptDefinition starterFor(const WorldView& world, const std::string& query);

} // namespace orrery::lua
