#pragma once

#include "inspector/sdk/Panel.h"

namespace orrery {

class BatchChart;
class FrameChart;
class MatchFinder;
class MatchLane;

/// The run's frames, and beside them the frame on show by thread. Zooming into a frame gives that all the room.
class TimelinePanel final : public Panel {
    Q_OBJECT

public:
    explicit TimelinePanel(Session& session);

    /// It asks for no more than a world without timings needs.
    [[nodiscard]] QSize sizeHint() const override;

    [[nodiscard]] MatchFinder& matches() const { return *m_matches; }

protected:
    void refresh() override;

private:
    [[nodiscard]] bool hasTimings() const;
    [[nodiscard]] bool hasFrames() const;
    void enterFrame(bool isInside);
    void showOrHideLane();

    QWidget* m_run; // The frames, and the lane above them.
    FrameChart* m_frames;
    MatchFinder* m_matches;
    MatchLane* m_lane;
    BatchChart* m_batches;
    QLabel* m_summary;
    QLabel* m_hint;
    bool m_isInsideFrame = false;
    BackgroundJob m_job;
};

} // namespace orrery
