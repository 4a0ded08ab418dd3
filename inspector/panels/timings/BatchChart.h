#pragma once

#include "inspector/sdk/Moment.h"
#include "inspector/widgets/ChartView.h"

class QCategoryAxis;

namespace orrery {

/// One frame on a lane for each thread: a thin bar for each system, and under it a bar for each batch.
/// The bars are painted over the chart's axes, because a bar series is far too slow for thousands.
class BatchChart final : public ChartView {
    Q_OBJECT

public:
    struct Bar {
        const SystemRun* run = nullptr;
        const BatchRun* batch = nullptr; ///< Null for the system's own bar.
        QColor color;

        [[nodiscard]] const TimeSpan& time() const { return batch ? batch->time : run->time; }
    };

    BatchChart();

    void setMoment(const Moment& moment);

    [[nodiscard]] const std::vector<Bar>& bars() const { return m_bars; }
    [[nodiscard]] QRectF rectOf(const Bar& bar) const;

Q_SIGNALS:
    void entitiesPicked(const std::vector<orrery::Entity>& entities);

protected:
    [[nodiscard]] QString readoutAt(QPointF point) const override;
    void drawForeground(QPainter* painter, const QRectF& area) override;
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void setLaneCount(unsigned count);
    [[nodiscard]] double xOf(Duration time) const;
    [[nodiscard]] QRectF laneRect(unsigned thread) const;
    [[nodiscard]] const Bar* barAt(QPointF point) const;
    void paintBar(QPainter& painter, const Bar& bar) const;

    QValueAxis* m_time;
    QCategoryAxis* m_lanes;
    std::shared_ptr<const FrameTrace> m_trace = std::make_shared<const FrameTrace>();
    std::vector<Bar> m_bars;
    bool m_zoomed = false;
};

} // namespace orrery
