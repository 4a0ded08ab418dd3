#pragma once

#include "app/window/FileActions.h"
#include "inspector/session/Autosave.h"

namespace orrery {

/// Asks what to do with the unsaved work that crashes have left, the newest first, until one is restored.
void offerRecovery(QWidget& window, Autosave& autosave, FileActions& files, std::size_t skipped = 0);

} // namespace orrery
