#pragma once

#include "inspector/charts/ChartView.h"
#include "inspector/models/TimingsModel.h"

class QLineSeries;

namespace orrery {

/// A line for each system: its time in each recent frame.
class TimingChart final : public ChartView {
    Q_OBJECT

public:
    TimingChart();

    void setTimings(std::vector<TimingSeries> series, std::shared_ptr<const TimingHistory> history);

protected:
    [[nodiscard]] QString readoutAt(QPointF point) const override;
    void drawForeground(QPainter* painter, const QRectF& area) override;

private:
    /// Null outside the plot.
    [[nodiscard]] const FrameTimes* frameNearest(QPointF point) const;

    QValueAxis* m_frames;
    QValueAxis* m_time;
    std::vector<QLineSeries*> m_lines;
    std::vector<TimingSeries> m_series;
    std::shared_ptr<const TimingHistory> m_history = std::make_shared<const TimingHistory>();
};

} // namespace orrery
