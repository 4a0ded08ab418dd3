#pragma once

#include "inspector/panels/inspect/ValueTreeModel.h"

#include <QWidget>

class QLabel;
class QTreeView;

namespace orrery {

/// An editable tree of values, with what was wrong with the last input under it.
class ValueView final : public QWidget {
    Q_OBJECT

public:
    ValueView(Session& session, const QString& objectName, const QString& accessibleName);

    /// An empty `entity` stands for the resources.
    void showValues(const Moment& moment, std::optional<Entity> entity) { m_model.show(moment, entity); }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void expandNewRows(const QModelIndex& parent, int first, int last);
    void offerActions(const QPoint& position);
    void showFeedback(const Notice& notice);

    ValueTreeModel m_model;
    QTreeView* m_tree;
    QLabel* m_feedback;
};

} // namespace orrery
