#pragma once

#include "inspector/sdk/Panel.h"

#include <set>

namespace orrery {

class ResultView;

/// Every entity against every component.
class TablePanel final : public Panel {
    Q_OBJECT

public:
    explicit TablePanel(Session& session);

protected:
    void refresh() override;

private:
    ResultView* m_table;
    std::set<std::string> m_seen; // A type keeps its columns once it has been held, so that they do not come and go.
    BackgroundJob m_job;
};

} // namespace orrery
