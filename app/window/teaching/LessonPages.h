#pragma once

#include "inspector/lessons/Tutor.h"

/// The rail's pages that no lesson has written, as Markdown.
namespace orrery {

/// Those that come with Orrery, and those on the learner's shelf.
QString lessonListPage(const LessonShelf& shelf, const QSettings& settings);

/// How each task stands now, with the points, the predictions and the help that was used.
QString summaryPage(const Tutor& tutor);

QString headingMarkdown(const Lesson& lesson, const LessonStep& step);
QString pointsText(double points);

} // namespace orrery
