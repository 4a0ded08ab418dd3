#pragma once

#include "inspector/sdk/Panel.h"

namespace orrery {

class ScheduleView;

/// The frame's dependency graph: which systems wait for which, why, and which chain of them takes longest.
class SchedulePanel final : public Panel {
    Q_OBJECT

public:
    explicit SchedulePanel(Session& session);

protected:
    void refresh() override;

private:
    ScheduleView* m_view;
    QLabel* m_summary;
};

} // namespace orrery
