#pragma once

#include "ecs/world/RecordedMoment.h"

namespace orrery::detail {

/// The memory that a moment holds and the one kept before it does not, with what the allocator adds.
/// `earlier` may be null. What a C++ type owns out of reflection's sight is not counted.
std::size_t footprintOf(const RecordedMoment& moment, const RecordedMoment* earlier);

/// The same for one column. Either may be null.
std::size_t footprintOf(const FrozenColumn* column, const FrozenColumn* earlier);
std::size_t footprintOf(const CommandGroup& group);
std::size_t footprintOf(const std::vector<Event>& log);
std::size_t footprintOf(const PersistentState& query);
std::size_t footprintOf(const Arrangement& arrangement);
std::size_t footprintOf(const WorldInfo& info);

/// What the strings and lists in so many values take.
std::size_t heapOfValues(const Type& type, const void* values, std::size_t count);

} // namespace orrery::detail
