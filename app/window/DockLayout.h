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

    enum class Preset : std::uint8_t { Learn, Debug, Profile };
    void use(Preset preset);

    /// Shows a panel, brings it to the front and gives it the focus.
    void reveal(const QString& id) const;

    /// Brings these to the front, the first foremost, and marks them and no others.
    void pointAt(const QStringList& ids) const;

    /// Arranges just these, until `showAllAgain` brings the user's layout back.
    void showOnly(const QStringList& ids);
    void showAllAgain();

    /// The user's layout, also while `showOnly` holds.
    [[nodiscard]] QByteArray state() const;

    /// The presets, and the panels to show or hide.
    void addTo(QMenu& menu);

    bool eventFilter(QObject* object, QEvent* event) override;

Q_SIGNALS:
    void glossaryRequested(const QString& term);

private:
    [[nodiscard]] QList<QDockWidget*> docks(const QStringList& ids) const;
    void arrange(const QStringList& lessonPanels);
    void arrangeInRows(const QList<QList<QStringList>>& rows);
    void undockAll();
    void dockTheRest();
    void shareOut(const QStringList& ids, QList<int> percentages, Qt::Orientation orientation) const;

    QMainWindow& m_window;
    QList<QDockWidget*> m_docks;
    QByteArray m_setAside;
};

} // namespace orrery
