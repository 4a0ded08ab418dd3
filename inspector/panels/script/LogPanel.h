#pragma once

#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"

namespace orrery {

class OutlineView;

/// What scripts have printed, the newest run first. A line leads to its entity and its moment.
class LogPanel final : public Panel {
    Q_OBJECT

public:
    explicit LogPanel(Session& session);

protected:
    void refresh() override;

private:
    struct Lines;

    OutlineView* m_view;
    std::shared_ptr<const Lines> m_lines;
    BackgroundJob m_job;
};

} // namespace orrery
