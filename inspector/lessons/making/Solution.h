#pragma once

#include "inspector/lessons/making/Rehearsal.h"

namespace orrery {

/// The actions that lead from one world to another, and the worlds that playing them gave.
struct Solution {
    using Span = std::pair<SnapshotPtr, SnapshotPtr>;

    Value::List actions;
    SnapshotPtr before;
    SnapshotPtr after;
    std::vector<Span> edits; ///< Around each stretch in which entities were edited, and no frame ran.
};

/// Takes the rehearsal through each of the goals, running frames where one lies later. Throws for a change that no
/// action can make.
Solution workOutSolution(Rehearsal& rehearsal, const std::vector<SnapshotPtr>& goals, const Catalog& catalog,
                         const std::stop_token& stop);

} // namespace orrery
