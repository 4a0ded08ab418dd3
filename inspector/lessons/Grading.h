#pragma once

#include "inspector/lessons/Lesson.h"

namespace orrery {

/// Empty if the task is done in that world; otherwise the hint of the first check that fails.
std::string gradeTask(const Lesson& lesson, const LessonTask& task, const Catalog& catalog, const SnapshotPtr& world,
                      const std::stop_token& stop = {});

/// Plays the solutions. Throws, naming the task's place, unless each task fails before its solution, and passes after
/// it and at the end.
void verifyLesson(const Lesson& lesson, const Catalog& catalog);

} // namespace orrery
