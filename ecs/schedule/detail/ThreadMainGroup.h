#pragma once

#include "ecs/schedule/detail/MainGroup.h"

namespace orrery::detail {

std::unique_ptr<MainGroup> makeThreadMainGroup(unsigned threadCount);

} // namespace orrery::detail
