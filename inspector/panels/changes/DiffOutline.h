#pragma once

#include "ecs/world/RecordedMoment.h"
#include "inspector/analysis/desync/Divergence.h"
#include "inspector/widgets/Outline.h"

namespace orrery {

/// A filtered diff together with the moments that it points into.
struct MomentDiff {
    enum class Order : std::uint8_t { ByType, ByEntity };

    struct Question {
        Order order = Order::ByEntity;
        DiffRules rules = {};
        ChangeFilter filter = {};
        SidePasts pasts = {}; ///< As seen from any frame.
    };

    MomentPtr before;
    MomentPtr after;
    FilteredDiff diff;
    std::size_t hiddenCount;

    MomentDiff(MomentPtr from, MomentPtr to, const Question& question, const std::stop_token& stop);
    MomentDiff(DiffAtPlace made, const std::stop_token& stop);
};

/// Whose entities a row may select. A file's mean nothing in the session.
struct SelectableSides {
    bool before = false;
    bool after = false;
    std::function<void()> onClick = {};             ///< Of a row with a field or an entity.
    std::function<void(const Subject&)> blame = {}; ///< Offered for a field, on the side that can be selected.
};

// The columns of these rows say what, its old value and its new one. Making them takes no longer for a large diff.

/// What one step did, grouped by type, and who queued each change.
std::vector<OutlineRow> stepRows(const std::shared_ptr<const MomentDiff>& step);

/// How two worlds differ, entity by entity; the diff must be sorted so.
std::vector<OutlineRow> differenceRows(const std::shared_ptr<const MomentDiff>& difference, SelectableSides selects);

} // namespace orrery
