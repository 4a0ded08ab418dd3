#pragma once

#include "app/window/FileActions.h"

namespace orrery {

/// Adds Run Game, which it returns, Run Game Again and End Game.
QAction* addRunGameActions(QMenu& menu, QMainWindow& window, Session& session, const Document& document,
                           FileActions& files, QSettings& settings);

} // namespace orrery
