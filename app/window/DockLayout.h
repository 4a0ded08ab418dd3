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

    /// For a panel of the window's own.
    void add(const QString& id, const QString& title, QWidget* widget);

    void reset();

    /// Shows a panel, brings it to the front and gives it the focus.
    void reveal(const QString& id) const;

    /// Brings these to the front, the first foremost, and marks them and no others.
    void pointAt(const QStringList& ids) const;

    /// Arranges just these, until `showAllAgain` brings the user's layout back.
    void showOnly(const QStringList& ids);
    void showAllAgain();

    /// The user's layout, also while `showOnly` holds.
    [[nodiscard]] QByteArray state() const;

    void addTogglesTo(QMenu& menu) const;

Q_SIGNALS:
    void glossaryRequested(const QString& term);

private:
    [[nodiscard]] QList<QDockWidget*> docks(const QStringList& ids) const;
    void arrange(const QStringList& lessonPanels);
    void shareOut(const QStringList& ids, QList<int> percentages, Qt::Orientation orientation) const;

    QMainWindow& m_window;
    QList<QDockWidget*> m_docks;
    QByteArray m_setAside;
};

} // namespace orrery
