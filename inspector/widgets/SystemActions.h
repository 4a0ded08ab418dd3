#pragma once

#include "inspector/sdk/Session.h"

class QAction;
class QWidget;

namespace orrery {

/// Null unless a system was clicked last, and the moment on show has it.
const SystemInfo* pickedSystem(const Session& session);

/// What can be done with that system. They become the widget's actions, and it owns this object.
class SystemActions final : public QObject {
    Q_OBJECT

public:
    SystemActions(Session& session, QWidget& scope);

    [[nodiscard]] QAction* orderAction() const { return m_order; }

private:
    [[nodiscard]] std::size_t position() const;
    void showQuery(QWidget& scope);
    void toggleBreakpoint();
    void updateEnabled();

    Session& m_session;
    QAction* m_run;
    QAction* m_earlier;
    QAction* m_later;
    QAction* m_showQuery;
    QAction* m_explain;
    QAction* m_order;
    QAction* m_break;
    QAction* m_sync;
    QAction* m_remove;
};

} // namespace orrery
