#pragma once

#include "inspector/panels/query/ResultTable.h"

namespace orrery {

class SelectionLink;

/// A result whose rows are entities, to select and edit.
class ResultView final : public ResultTable {
    Q_OBJECT

public:
    ResultView(Session& session, const QString& objectName, const QString& accessibleName, bool isTinted);

    /// It waits while a cell is being edited, since the rows could then stand for other entities.
    void showResult(const std::shared_ptr<QueryResult>& result) override;
    void clear() override;

protected:
    void closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint) override;

private:
    /// For the cell's entity and the rest of the selection: attaches the column's component if that entity lacks it.
    void attachAt(const QModelIndex& index);
    void removeAt(const QModelIndex& index);

    SelectionLink* m_link = nullptr;
    std::shared_ptr<QueryResult> m_waiting;
};

} // namespace orrery
