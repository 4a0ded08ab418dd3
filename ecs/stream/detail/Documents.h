#pragma once

#include "ecs/stream/detail/Archive.h"
#include "ecs/world/detail/StoredState.h"

/// What seldom changes in a stream goes by named keys, so that a writer may leave any out and a reader may meet new
/// ones.
namespace orrery::detail {

Value documentOf(const WorldInfo& info);
WorldInfo readWorldInfo(Value document);

Value documentOf(const Arrangement& arrangement);
/// The archive knows the numbers of the types.
Arrangement readArrangement(Value document, const InArchive& in);

} // namespace orrery::detail
