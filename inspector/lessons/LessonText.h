#pragma once

#include "inspector/lessons/Lesson.h"

namespace orrery {

/// Reads a lesson's Markdown into a title and steps. `panels` are the ids that it may link to.
/// Throws an Error that starts with "PATH:LINE:".
Lesson parseLessonText(const QString& path, const QString& text, const QStringList& panels);

} // namespace orrery
