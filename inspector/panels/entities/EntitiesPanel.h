#pragma once

#include "inspector/panels/entities/EntityTreeModel.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"

class QLineEdit;
class QTreeView;

namespace orrery {

class SelectionLink;

class EntitiesPanel final : public Panel {
    Q_OBJECT

public:
    explicit EntitiesPanel(Session& session);

protected:
    void refresh() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void forgetTree();
    void showTree(EntityTree& tree);
    void fitIdColumn();

    EntityTreeModel m_model;
    QLineEdit* m_search;
    QTreeView* m_view;
    QLabel* m_count;
    SelectionLink* m_link;
    SnapshotPtr m_requested;
    Definitions m_definitions = Definitions::Hidden;
    bool m_mustExpand = true;
    int m_idWidth = 0;
    BackgroundJob m_job;
};

} // namespace orrery
