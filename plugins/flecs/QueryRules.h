#pragma once

#include "ecs/world/WorldView.h"

namespace flecs {

/// Tells the query engine how Flecs matches, from what the world's own type entities say.
void declareQueryRules(orrery::Registry& registry);

} // namespace flecs
