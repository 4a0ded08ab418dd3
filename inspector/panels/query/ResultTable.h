#pragma once

#include "inspector/panels/query/QueryResultModel.h"
#include "inspector/sdk/BackgroundJob.h"

#include <QTableView>

namespace orrery {

/// A query's result as cells to sort, copy and plot.
class ResultTable : public QTableView {
    Q_OBJECT

public:
    ResultTable(Session& session, const QString& objectName, const QString& accessibleName, bool isTinted);

    [[nodiscard]] const QueryResult::Order& order() const { return m_order; }
    [[nodiscard]] const QueryResult& result() const { return m_model.result(); }

    virtual void showResult(const std::shared_ptr<QueryResult>& result);
    virtual void clear();

    /// Gives it a context menu and Ctrl+C, for rows that are no entities.
    void serveCellsAlone();

Q_SIGNALS:
    void orderChanged();

protected:
    [[nodiscard]] Session& session() const { return m_session; }
    [[nodiscard]] QueryResultModel& resultModel() { return m_model; }

    /// For a context menu.
    [[nodiscard]] QList<QAction*> cellActions() const { return {m_plot, m_why, m_copyValue, m_copyAll}; }

    /// Takes the rows, and leaves the old ones in `result`.
    void swapResult(QueryResult& result);

    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    /// Entities change their rows while the world plays, also between a click and what it leads to.
    struct Cell {
        Entity entity;
        int row = -1;
        int column = -1;
    };

    [[nodiscard]] Cell cellAt(const QModelIndex& index) const;
    [[nodiscard]] QModelIndex indexOf(const Cell& cell) const;
    /// Empty for a cell that is no field of a living entity.
    [[nodiscard]] std::optional<Subject> subjectOf(const Cell& cell) const;
    void fitColumns();
    void copyValue(const QModelIndex& index) const;
    void copyAll();

    Session& m_session;
    QueryResultModel m_model;
    QueryResult::Order m_order;
    Cell m_pointed; // The one that was pressed, or that the context menu is about.
    std::optional<QPoint> m_dragStart;
    QAction* m_plot;
    QAction* m_why;
    QAction* m_copyValue;
    QAction* m_copyAll;
    BackgroundJob m_copying;
};

} // namespace orrery
