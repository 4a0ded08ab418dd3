#pragma once

#include "inspector/sdk/Session.h"

#include <QMenu>

class QLineEdit;

namespace orrery {

/// The components that any of the selected entities lacks, with a line to search them and an item for a new one.
class AttachMenu final : public QMenu {
    Q_OBJECT

public:
    AttachMenu(Session& session, QWidget* parent);

private:
    void listComponents();
    void showMatches();

    /// The type is one of the current program.
    void attach(const SnapshotPtr& program, TypeId type, std::vector<Entity> entities);

    Session& m_session;
    QLineEdit* m_search;
    QAction* m_create;
    QList<QAction*> m_components;
};

} // namespace orrery
