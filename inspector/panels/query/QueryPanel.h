#pragma once

#include "inspector/panels/query/QueryResultModel.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"

class QCheckBox;

namespace orrery {

class QueryComposer;
class QueryLine;
class ResultView;

/// A query as text and as chips, with its live results.
class QueryPanel final : public Panel {
    Q_OBJECT

public:
    explicit QueryPanel(Session& session);

    void goTo(const Place& place) override;

protected:
    void refresh() override;
    bool event(QEvent* event) override;

private:
    void takeText();
    void showError(const QueryError& error);
    void showResult(const std::shared_ptr<QueryResult>& result);
    void updateHighlight();

    QueryLine* m_line;
    QLabel* m_error;
    QueryComposer* m_composer;
    ResultView* m_table;
    QLabel* m_count;
    QLabel* m_whyEmpty;
    QCheckBox* m_highlight;
    QAction* m_newSystem;
    SnapshotPtr m_composedFor;
    BackgroundJob m_job;
};

} // namespace orrery
