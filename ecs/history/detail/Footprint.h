#pragma once

#include "ecs/world/RecordedMoment.h"

namespace orrery::detail {

/// The memory that a moment holds and the one kept before it does not, with what the allocator adds.
/// `earlier` may be null. What a C++ type owns out of reflection's sight is not counted.
std::size_t footprintOf(const RecordedMoment& moment, const RecordedMoment* earlier);

} // namespace orrery::detail
