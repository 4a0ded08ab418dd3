#pragma once

#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"

class QComboBox;

namespace orrery {

class OutlineView;
class QueryLine;

/// Why the current entity matches a query or a system, or why not, and what each term rules out.
class ExplainPanel final : public Panel {
    Q_OBJECT

public:
    explicit ExplainPanel(Session& session);

    void goTo(const Place& place) override;

protected:
    void refresh() override;

private:
    void listSystems();
    void askAnew();

    QComboBox* m_subjects;
    QueryLine* m_query;
    OutlineView* m_view;
    BackgroundJob m_job;
};

} // namespace orrery
