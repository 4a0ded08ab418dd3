#pragma once

#include <QWidget>

#include <functional>

namespace orrery {

/// A file dialog that takes a lesson's one file, its folder, or the page in that. It gives what `Lesson::load` takes.
void askForLesson(QWidget& parent, const QString& title, const std::function<void(const QString&)>& onChosen);

} // namespace orrery
