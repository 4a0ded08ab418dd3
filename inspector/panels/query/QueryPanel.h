#pragma once

#include "inspector/panels/query/QueryResult.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"

class QCheckBox;
class QToolButton;

namespace orrery {

class QueryComposer;
class QueryLine;
class ResultTable;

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
    void allowNewSystem(const QString& obstacle, bool isSound);
    void updateHighlight();

    QueryLine* m_line;
    QLabel* m_error;
    QueryComposer* m_composer;
    ResultTable* m_matches;
    ResultTable* m_totals;
    QLabel* m_count;
    QLabel* m_whyEmpty;
    QCheckBox* m_highlight;
    QAction* m_newSystem;
    QToolButton* m_plot;
    SnapshotPtr m_composedFor;
    bool m_isOfGame = false;
    BackgroundJob m_job;
};

} // namespace orrery
