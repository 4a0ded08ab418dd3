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
    void showValues(const Moment& moment, std::optional<Entity> entity);
    void showLastWrites(std::shared_ptr<const LastWrites> writes);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitColumns();
    void expandNewRows(const QModelIndex& parent, int first, int last);
    void offerActions(const QPoint& position);
    void showFeedback(const Notice& notice);

    ValueTreeModel m_model;
    QTreeView* m_tree;
    QLabel* m_feedback;
    bool m_hasHistory = false;
    bool m_hasLongNames = false; // As the fields of resources tend to.
};

} // namespace orrery
