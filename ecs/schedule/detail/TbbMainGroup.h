#pragma once

// Defined only in a build with ORRERY_TBB.

#include "ecs/schedule/detail/MainGroup.h"

namespace orrery::detail {

std::unique_ptr<MainGroup> makeTbbMainGroup(unsigned threadCount);

/// The cores that this process may use.
unsigned tbbCoreCount();

} // namespace orrery::detail
