#pragma once

#include "app/window/FileActions.h"

#include <QToolBar>

namespace orrery {

/// Appears when the open file changes on disk, and offers to compare with it or to reload it.
class ReloadBar final : public QToolBar {
    Q_OBJECT

public:
    ReloadBar(Session& session, Document& document, FileActions& files);
};

} // namespace orrery
