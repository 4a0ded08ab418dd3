#pragma once

#include "ecs/world/WorldView.h"

namespace flecs {

/// Warnings about what `ecs_world_to_json` is known to get wrong in a world like this one.
std::vector<std::string> doubtsAboutDump(const orrery::WorldView& world);

} // namespace flecs
