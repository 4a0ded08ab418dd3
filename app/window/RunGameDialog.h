#pragma once

#include "app/window/FileActions.h"

namespace orrery {

/// Adds Run Game, which it returns, and End Game.
QAction* addRunGameActions(QMenu& menu, QMainWindow& window, Session& session, FileActions& files, QSettings& settings);

} // namespace orrery
