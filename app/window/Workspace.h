#pragma once

#include "inspector/sdk/Session.h"

#include <QVariantMap>
#include <QWidget>

class QMenu;
class QSettings;

namespace orrery {

class Area;
class Split;
struct PanelKind;

/// Every panel in its one place. A mode, or a lesson's step, only chooses which of those are in sight.
class Workspace final : public QWidget {
    Q_OBJECT

public:
    /// It makes the catalog's panels, and takes the rail for lessons. Sizes are kept in `settings`.
    Workspace(QWidget& window, Session& session, QSettings& settings, QWidget* rail);

    [[nodiscard]] const QList<Area*>& areas() const { return m_areas; }

    /// Null for an id that no panel has.
    [[nodiscard]] Area* areaOf(const QString& panel) const;
    [[nodiscard]] QWidget* panel(const QString& id) const;

    [[nodiscard]] const QList<QAction*>& modeActions() const { return m_modeActions; }

    /// One for each part of the drawer. The first is the console's.
    [[nodiscard]] const QList<QAction*>& drawerActions() const { return m_drawerActions; }
    void addTo(QMenu& menu);

    /// Brings the panel into sight, in another mode if need be, and gives it the keyboard.
    void reveal(const QString& id);
    void showRail(bool isShown);

    /// Shows just these beside the rail and the timeline, until a mode is chosen.
    void showOnly(const QStringList& ids);
    void showFirstMode();

Q_SIGNALS:
    void glossaryRequested(const QString& panel);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void addArea(const QString& title, const std::vector<const PanelKind*>& panels);
    void adopt(Area* area);
    void buildSplits();
    void addModes(QWidget& window);
    void follow(const Place& place);
    void setMode(const QString& mode, const QStringList& areas);
    void toggleMaximised(Area* area);
    void arrange();

    Session& m_session;
    QSettings& m_settings;
    QList<Area*> m_areas;
    QList<Area*> m_drawer;
    QList<QAction*> m_modeActions;
    QList<QAction*> m_drawerActions;
    Split* m_root = nullptr;
    QVariantMap m_sizes; // By "mode/part", as the user left them.

    QString m_mode;
    QStringList m_shown;    // The areas of the mode,
    QStringList m_askedFor; // and those among them that show even with nothing to say.
    Area* m_openDrawer = nullptr;
    Area* m_maximised = nullptr;
    bool m_showsRail = false;
    bool m_isInPast = false;
};

} // namespace orrery
