#pragma once

#include "ecs/world/WorldView.h"

namespace orrery {

/// How a query names a living entity: by its path, or by its id where several have that path.
std::string entityWord(const WorldView& world, Entity entity);

} // namespace orrery
