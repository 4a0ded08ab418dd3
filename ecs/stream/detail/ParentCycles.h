#pragma once

#include "ecs/stream/detail/Archive.h"
#include "ecs/world/FrozenView.h"

namespace orrery::detail {

/// Whatever walks up from an entity relies on reaching a root. `earlier` has passed this check, or is null.
void requireNoParentCycle(const FrozenView& world, const FrozenView* earlier, Allowance& allowance);

} // namespace orrery::detail
