#pragma once

#include "inspector/sdk/Session.h"

class QDockWidget;
class QMainWindow;
class QMenu;

namespace orrery {

/// A dock for each panel in the catalog, and their default arrangement.
class DockLayout final : public QObject {
    Q_OBJECT

public:
    DockLayout(QMainWindow& window, Session& session);

    void reset();

    /// Shows a panel, brings it to the front and gives it the focus.
    void reveal(const QString& id) const;

    void addTogglesTo(QMenu& menu) const;

private:
    [[nodiscard]] QList<QDockWidget*> docks(const QStringList& ids) const;

    QMainWindow& m_window;
    QList<QDockWidget*> m_docks;
};

} // namespace orrery
