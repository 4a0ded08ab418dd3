#pragma once

#include "ecs/world/Timeline.h"

#include <QString>

namespace orrery {

/// How long the moment's frame took, and which system took longest. If it was much slower than the frames around it,
/// this says so, and names the system that took most beyond its usual. Empty if nothing was timed.
QString frameSummary(const Timeline& timeline, std::size_t index);

} // namespace orrery
