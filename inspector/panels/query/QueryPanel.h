#pragma once

#include "inspector/panels/query/QueryResultModel.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"

class QCheckBox;
class QTableView;

namespace orrery {

class QueryComposer;
class QueryLine;
class SelectionLink;

/// A query as text and as chips, with its live results.
class QueryPanel final : public Panel {
    Q_OBJECT

public:
    explicit QueryPanel(Session& session);

    void goTo(const Place& place) override;

protected:
    void refresh() override;

private:
    void setUpTable();
    void takeText();
    void showError(const QueryError& error);
    void showResult(QueryResult& result);
    void updateHighlight();

    QueryResultModel m_model;
    QueryLine* m_line;
    QLabel* m_error;
    QueryComposer* m_composer;
    QTableView* m_table;
    QLabel* m_count;
    QLabel* m_whyEmpty;
    QCheckBox* m_highlight;
    SelectionLink* m_link = nullptr;
    QueryResult::Order m_order;
    SnapshotPtr m_composedFor;
    BackgroundJob m_job;
};

} // namespace orrery
