#pragma once

#include "ecs/history/Diff.h"
#include "inspector/analysis/desync/GameRun.h"

namespace orrery {

/// Frame F of the second run is frame F + `offset` of the first.
struct FrameOffset {
    enum class Fit : std::uint8_t {
        Closest,   ///< It is not to be used unasked.
        FarCloser, ///< Less than half as many entities differ as without it.
        Equal,     ///< A frame of one then equals a frame of the other.
    };

    std::int64_t offset = 0;
    Fit fit = Fit::Closest;
};

/// How many coincidences it would take for other starting values to look like an offset. Numbers that differ by the
/// same amount count once, and so does each other type that differs.
std::size_t countDistinctDifferences(const Diff& diff);

/// Looks for the first frames of each run among those of the other. `areEqual` has the last word on two moments.
FrameOffset findFrameOffset(const std::array<GameRun, 2>& runs, const DiffRules& rules,
                            const std::function<bool(const MomentPtr& left, const MomentPtr& right)>& areEqual,
                            const std::stop_token& stop);

} // namespace orrery
