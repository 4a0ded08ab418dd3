#pragma once

#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"

class QComboBox;

namespace orrery {

class OutlineView;
class QueryLine;

/// Which systems work on the current entity, and why the others do not. For one system or a query, also what each term
/// rules out.
class ExplainPanel final : public Panel {
    Q_OBJECT

public:
    explicit ExplainPanel(Session& session);

    void goTo(const Place& place) override;
    [[nodiscard]] bool applies() const override;

protected:
    void refresh() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void listSystems();
    void askAnew();

    QComboBox* m_subjects;
    QueryLine* m_query;
    QLabel* m_error;
    OutlineView* m_view;
    bool m_isAskedFor = false;
    bool m_wasOfAll = true;
    BackgroundJob m_job;
};

} // namespace orrery
