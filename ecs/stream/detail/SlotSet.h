#pragma once

#include "ecs/stream/detail/Archive.h"
#include "ecs/world/RowSet.h"

/// A set of slots in a recording: as a list or as bits, and as itself or as how it differs from an earlier one.
namespace orrery::detail {

void writeSlots(OutArchive& out, const RowSet& slots, const RowSet& earlier = {});
RowSet readSlots(InArchive& in, const RowSet& earlier);

inline RowSet readSlots(InArchive& in)
{
    return readSlots(in, {});
}

} // namespace orrery::detail
