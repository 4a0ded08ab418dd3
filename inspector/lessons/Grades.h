#pragma once

#include "inspector/lessons/Grading.h"
#include "inspector/lessons/Progress.h"

namespace orrery {

/// What one student's file comes to.
struct Grade {
    QString file;
    QString student;                         ///< For a plain world, the name of its file.
    std::vector<TaskVerdict> tasks = {};     ///< One for each of the lesson's, or none if the file cannot be read.
    std::optional<LessonRecord> record = {}; ///< A plain world has none.
    QString error = {};

    [[nodiscard]] std::size_t doneCount() const;
    [[nodiscard]] bool wasShown(const QString& step) const { return record && record->shown.contains(step); }
    /// A task earns them if it is done, and its solution was not shown.
    [[nodiscard]] double pointsFor(const LessonStep& step) const;
    [[nodiscard]] double points(const Lesson& lesson) const;
};

double mostPoints(const Lesson& lesson);

/// Grades these files, and all that lie in these folders, by name. One that cannot be graded costs only its own row.
/// Throws if there is no file, or if the lesson lacks the teacher's checks. `onProgress` goes from 0 to 1.
std::vector<Grade> gradeFiles(const Lesson& lesson, const Catalog& catalog, const QStringList& paths,
                              const std::stop_token& stop = {}, const std::function<void(double)>& onProgress = {});

} // namespace orrery
