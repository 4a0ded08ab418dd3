#pragma once

#include "inspector/panels/query/QueryResultModel.h"

#include <QTableView>

namespace orrery {

class SelectionLink;

/// A query's result as rows to select, sort and edit.
class ResultView final : public QTableView {
    Q_OBJECT

public:
    ResultView(Session& session, const QString& objectName, const QString& accessibleName, bool isTinted);

    [[nodiscard]] const QueryResult::Order& order() const { return m_order; }
    [[nodiscard]] const QueryResult& result() const { return m_model.result(); }

    /// It waits while a cell is being edited, since the rows could then stand for other entities.
    void showResult(std::shared_ptr<QueryResult> result);
    void clear();

Q_SIGNALS:
    void orderChanged();

protected:
    void closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint) override;

private:
    void fitColumns();

    /// For the cell's entity and the rest of the selection: attaches the column's component if that entity lacks it.
    void attachAt(const QModelIndex& index);
    void removeAt(const QModelIndex& index);

    Session& m_session;
    QueryResultModel m_model;
    SelectionLink* m_link = nullptr;
    QueryResult::Order m_order;
    std::shared_ptr<QueryResult> m_waiting;
};

} // namespace orrery
