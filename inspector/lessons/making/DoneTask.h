#pragma once

#include "inspector/lessons/making/Draft.h"
#include "inspector/sdk/Moment.h"

namespace orrery {

/// What the window holds when a teacher says that a task is done.
struct DoneTask {
    std::shared_ptr<const Work> work;
    SnapshotPtr shown;
    std::string typedQuery;   ///< What the Query panel has, if that was typed for this task.
    std::uint32_t frames = 0; ///< Over which behaviour is compared.
};

/// The step with its solution and its proposed checks. What was chosen for it before stays, where it still holds.
/// Throws if nothing has changed.
DraftStep stepWithTask(const LessonDraft& draft, std::size_t step, const DoneTask& done, const Catalog& catalog,
                       const std::stop_token& stop);

} // namespace orrery
