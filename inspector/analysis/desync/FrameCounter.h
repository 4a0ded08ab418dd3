#pragma once

#include "inspector/analysis/desync/GameRun.h"

/// For a game that cannot tell its recorder of a rollback, but counts its frames in a field: an integer of a resource,
/// or of a component that only one entity has.
namespace orrery {

struct CountedRuns {
    std::string field;
    std::array<GameRun, 2> runs;
};

/// Throws if either run has no such field.
CountedRuns runsCountedBy(const std::array<Timeline, 2>& timelines, const std::string& field,
                          const std::stop_token& stop);

/// Looks for a field that rises by one in each frame of both runs, except where a game rolled back or waited. Empty if
/// there is none, or neither did. With `mayBeShifted`, one with a fitting name also counts if the recordings are not
/// equally far ahead of it, as when one begins after a rollback.
std::optional<CountedRuns> findCountedRuns(const std::array<Timeline, 2>& timelines, bool mayBeShifted,
                                           const std::stop_token& stop);

} // namespace orrery
