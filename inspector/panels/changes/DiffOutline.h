#pragma once

#include "ecs/history/Diff.h"
#include "ecs/world/RecordedMoment.h"
#include "inspector/widgets/Outline.h"

namespace orrery {

/// A diff together with the moments that it points into.
struct MomentDiff {
    MomentPtr before;
    MomentPtr after;
    Diff diff;

    MomentDiff(MomentPtr from, MomentPtr to, const DiffRules& rules, const std::stop_token& stop)
        : before(std::move(from)), after(std::move(to)), diff(*before, *after, rules, stop)
    {
    }
};

/// Whose entities a row may select. A file's mean nothing in the session.
struct SelectableSides {
    bool before = false;
    bool after = false;
};

// The columns of these rows say what, its old value and its new one. Making them takes no longer for a large diff.

/// What one step did, grouped by type, and who queued each change.
std::vector<OutlineRow> stepRows(const std::shared_ptr<const MomentDiff>& step);

/// How two worlds differ, entity by entity; the diff must be sorted so.

std::vector<OutlineRow> differenceRows(const std::shared_ptr<const MomentDiff>& difference, SelectableSides selects);

} // namespace orrery
