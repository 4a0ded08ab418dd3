#pragma once

#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"

namespace orrery {

class ChangeFilterBar;
class OutlineView;

/// What each system of the last step wrote, spawned and destroyed, or else the net changes of the selected range.
class ChangesPanel final : public Panel {
    Q_OBJECT

public:
    explicit ChangesPanel(Session& session);

protected:
    void refresh() override;

private:
    void setFolded(bool isFolded);
    [[nodiscard]] BackgroundJob::Work comparingEnds(FrameRange range);
    [[nodiscard]] BackgroundJob::Work comparingSteps();

    QLabel* m_title;
    ChangeFilterBar* m_filter;
    OutlineView* m_view;
    bool m_isFolded = false;
    BackgroundJob m_job;
};

} // namespace orrery
