#pragma once

#include "app/window/FileActions.h"

namespace orrery {

/// Adds Attach and Detach to the File menu, and returns the first.
QAction* addAttachActions(QMenu& menu, QMainWindow& window, Session& session, FileActions& files, QSettings& settings);

} // namespace orrery
