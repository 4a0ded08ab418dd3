#pragma once

#include "ecs/json/Tree.h"

namespace orrery::detail {

/// Parses strict JSON into an empty tree. Throws OffsetError, or PathError for what the tree cannot hold.
void buildJsonTree(std::string_view text, Tree& tree);

} // namespace orrery::detail
