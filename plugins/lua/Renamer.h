#pragma once

#include "ecs/query/Renaming.h"
#include "inspector/sdk/ScriptDefinition.h"

namespace orrery::lua {

/// Changes a name only where the code shows which type it belongs to. Returns the other places that have it.
std::vector<ScriptProblem> rename(ScriptDefinition& script, const Renaming& renaming);

} // namespace orrery::lua
