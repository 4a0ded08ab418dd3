#pragma once

#include "app/window/FileActions.h"
#include "inspector/lessons/Tutor.h"

namespace orrery {

/// Checks every task again, asks for the learner's name and a place, and writes the world that was checked.
void openHandInDialog(QWidget& window, Tutor& tutor, FileActions& files, Document& document, QSettings& settings);

} // namespace orrery
