#pragma once

#include "inspector/sdk/Session.h"

class QAction;
class QMenu;
class QWidget;

namespace orrery {

/// What can be done with the selected entities, from any widget that shows them. The widget owns this object.
class EntityActions final : public QObject {
    Q_OBJECT

public:
    EntityActions(Session& session, QWidget& scope);

    void addTo(QMenu& menu) const;

    /// Spawn and Spawn Many.
    [[nodiscard]] QList<QAction*> spawning() const { return m_creating.first(2); }

    /// Offers the actions, and any others, when the widget is right-clicked.
    void serveContextMenu(QWidget& widget, const QList<QAction*>& others = {}) const;

private:
    void copy() const;
    void updateEnabled();

    Session& m_session;
    QWidget& m_scope;
    QList<QAction*> m_creating;
    QList<QAction*> m_onSelection;
    QAction* m_duplicate = nullptr;
    QAction* m_destroyLater = nullptr;
    QAction* m_story = nullptr;
    QAction* m_copy = nullptr;
    QAction* m_paste = nullptr;
};

} // namespace orrery
