#pragma once

#include "ecs/history/Diff.h"
#include "ecs/world/Timeline.h"

#include <stop_token>

namespace orrery {

/// The first moments at which two runs differ.
struct Divergence {
    MomentPtr left;
    MomentPtr right;
    bool exact = true;      ///< False if either run has a gap before this, in which they may have parted.
    MomentPtr culprit = {}; ///< The one of the two whose system or edit made the difference.
};

/// Gives a run's moments in order, and then null.
using MomentSource = std::function<MomentPtr()>;

MomentSource momentsOf(Timeline timeline);

/// Pairs the moments by frame and system. Empty if the runs agree wherever both have one.
std::optional<Divergence> firstDivergence(const MomentSource& left, const MomentSource& right,
                                          const DiffRules& rules = {}, const std::stop_token& stop = {});

/// Likewise, where the caller says whether two moments differ.
using MomentsDiffer = std::function<bool(const RecordedMoment& left, const RecordedMoment& right)>;
std::optional<Divergence> firstDivergenceBy(const MomentSource& left, const MomentSource& right,
                                            const MomentsDiffer& differ);

} // namespace orrery
