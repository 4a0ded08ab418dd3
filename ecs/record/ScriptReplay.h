#pragma once

#include "ecs/history/Origin.h"
#include "ecs/runtime/schedule/System.h"

namespace orrery {

/// Runs scripts again on copies of their moments, for `OriginTracker`.
ScriptReplayer scriptReplayer(SystemMaker makeScript);

} // namespace orrery
