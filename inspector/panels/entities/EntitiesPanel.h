#pragma once

#include "inspector/analysis/story/Death.h"
#include "inspector/panels/entities/EntityTreeModel.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"

class QLineEdit;
class QPushButton;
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
    /// Looks in the history for what no living entity matches. An empty text takes the offer away.
    void offerFromPast(const QString& search);

    EntityTreeModel m_model;
    QLineEdit* m_search;
    QPushButton* m_offer;
    QTreeView* m_view;
    QLabel* m_count;
    SelectionLink* m_link;
    SnapshotPtr m_requested;
    Definitions m_definitions = Definitions::Hidden;
    bool m_mustExpand = true;
    int m_idWidth = 0;
    QString m_pastSearch;
    std::optional<PastEntity> m_offered;
    BackgroundJob m_job;
    BackgroundJob m_pastJob;
};

} // namespace orrery
