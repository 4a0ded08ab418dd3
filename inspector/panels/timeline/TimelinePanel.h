#pragma once

#include "inspector/sdk/Panel.h"

namespace orrery {

class BatchChart;
class FrameChart;

/// The run's frames, and beside them the frame on show by thread. Zooming into a frame gives that all the room.
class TimelinePanel final : public Panel {
    Q_OBJECT

public:
    explicit TimelinePanel(Session& session);

    /// It asks for no more than a world without timings needs.
    [[nodiscard]] QSize sizeHint() const override;

protected:
    void refresh() override;

private:
    [[nodiscard]] bool hasTimings() const;
    [[nodiscard]] bool hasFrames() const;
    void enterFrame(bool isInside);

    FrameChart* m_frames;
    BatchChart* m_batches;
    QLabel* m_summary;
    QLabel* m_hint;
    bool m_isInsideFrame = false;
    BackgroundJob m_job;
};

} // namespace orrery
