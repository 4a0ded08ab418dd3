#pragma once

#include "ecs/stream/detail/RecordedParts.h"
#include "ecs/world/MomentBuilder.h"

namespace orrery::detail {

/// Writes what a moment does not share with the one before it, which may be null. `decodeMoment` is its mirror.
void encodeMoment(OutArchive& out, const RecordedMoment& moment, const RecordedMoment* earlier);

/// Follows the item that `encodeMoment` begins with.
void decodeMoment(InArchive& in, RecordedItem item, MomentBuilder& moments);

/// The rows of each system's first batch, which the next frame's most likely shares. Null if it had none.
inline std::map<std::string_view, std::shared_ptr<const RowSet>> firstRowsIn(const RecordedMoment* moment)
{
    std::map<std::string_view, std::shared_ptr<const RowSet>> rows;
    for (const SystemRun& run : moment ? std::span(moment->frameTrace->runs) : std::span<const SystemRun>())
        rows.try_emplace(run.name, run.batches.empty() ? nullptr : run.batches.front().rows);
    return rows;
}

} // namespace orrery::detail
