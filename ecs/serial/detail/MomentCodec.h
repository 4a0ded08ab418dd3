#pragma once

#include "ecs/serial/detail/RecordedParts.h"

namespace orrery::detail {

/// Writes what a moment does not share with the one before it, which may be null. `decodeMoment` is its mirror.
void encodeMoment(OutArchive& out, const RecordedMoment& moment, const RecordedMoment* earlier);

MomentPtr decodeMoment(InArchive& in, const RecordedMoment* earlier);

/// The rows of that system's first batch, which the next frame's most likely shares. Null if it had none.
inline std::shared_ptr<const RowSet> firstRowsOf(const FrameTrace& trace, const std::string& system)
{
    const auto run = std::ranges::find(trace.runs, system, &SystemRun::name);
    return run == trace.runs.end() || run->batches.empty() ? nullptr : run->batches.front().rows;
}

} // namespace orrery::detail
