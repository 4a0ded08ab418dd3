#pragma once

#include "inspector/lessons/Lesson.h"

namespace orrery {

inline constexpr QLatin1StringView packageSuffix(".orrery-lesson");

/// Who a lesson's one file is for.
enum class Edition : std::uint8_t {
    Whole,      ///< With all that its folder has: a lesson to learn from, or the teacher's copy of an assignment.
    Assignment, ///< Without solutions, answers and the teacher's further checks.
};

/// The text of that file. Throws as `verifyLesson` does.
std::string packLesson(const Lesson& lesson, Edition edition, const Catalog& catalog, const std::stop_token& stop = {});

/// By its name, or else by how it begins.
bool isLessonPackage(const QString& path);

/// Writes a package's files into an empty folder. Throws an Error that starts with the package's path.
void unpackLesson(const QString& package, const QString& folder);

} // namespace orrery
