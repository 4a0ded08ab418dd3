#pragma once

#include "inspector/lessons/making/Draft.h"

namespace orrery {

/// How a check fares around the teacher's solution.
struct CheckVerdict {
    bool failsBefore = false;
    bool holdsAfter = false;
    bool lasts = false; ///< It still holds once the world has played for a moment.
};

CheckVerdict judgeCheck(const DraftCheck& check, const SnapshotPtr& before, const SnapshotPtr& after,
                        const std::string& startJson, const Catalog& catalog, const std::stop_token& stop);

struct StepReview {
    QString problem = {};                  ///< In plain words. Empty for none.
    std::vector<CheckVerdict> checks = {}; ///< Of all, chosen or not. Empty if the solution could not be played.
    QString caution = {};                  ///< What does not keep the lesson from being saved.

    [[nodiscard]] QString remark() const { return problem.isEmpty() ? caution : problem; }
};

/// What is missing from a step, or wrong with its texts. It plays nothing.
QString problemInTexts(const LessonDraft& draft, std::size_t step, const Catalog& catalog);

/// Plays the solutions, and says for each step why its checks would not do.
std::vector<StepReview> reviewTasks(const LessonDraft& draft, const Catalog& catalog, const std::stop_token& stop);

/// Throws the first of all those problems, with its step.
void requireFinished(const LessonDraft& draft, const Catalog& catalog, const std::stop_token& stop);

} // namespace orrery
