#pragma once

#include "inspector/lessons/Lesson.h"

namespace orrery {

/// What the checks of one task make of a world.
struct TaskVerdict {
    enum class Kind : std::uint8_t {
        Done,
        NotDone,
        Endless,
        LeftToTeacher, ///< This edition has no check for it.
    };

    QString step;
    Kind kind = Kind::Done;
    QString hint = {}; ///< Empty only if it is done.

    [[nodiscard]] bool isDone() const { return kind == Kind::Done; }
};

/// Empty if the task is done in that world; otherwise the hint of the first check that fails.
std::string gradeTask(const Lesson& lesson, const LessonTask& task, const Catalog& catalog, const SnapshotPtr& world,
                      const std::stop_token& stop = {});

/// For the tasks of these steps. The window and the command line both come here, and it judges the world as a file
/// would hold it, so that they agree.
std::vector<TaskVerdict> gradeTasks(const Lesson& lesson, const std::vector<const LessonStep*>& steps,
                                    const Catalog& catalog, const Snapshot& world, const std::stop_token& stop = {});

/// Plays the solutions. Throws, naming the task's place, unless each task fails before its solution, and passes after
/// it and at the end.
void verifyLesson(const Lesson& lesson, const Catalog& catalog, const std::stop_token& stop = {});

} // namespace orrery
