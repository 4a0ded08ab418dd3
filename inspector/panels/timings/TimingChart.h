#pragma once

#include "inspector/panels/timings/TimingsModel.h"
#include "inspector/sdk/Request.h"
#include "inspector/widgets/ChartView.h"

class QLineSeries;

namespace orrery {

/// A line for each system: its time in each recent frame.
class TimingChart final : public ChartView {
    Q_OBJECT

public:
    TimingChart();

    /// `frames` are the ends of those that the series cover.
    void setTimings(std::vector<TimingSeries> series, std::vector<MomentPtr> frames, Timeline timeline);

Q_SIGNALS:
    /// For a click on a line, the moment after that system; elsewhere, the end of the frame.
    void momentPicked(const orrery::request::Seek& seek);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    [[nodiscard]] QString readoutAt(QPointF point) const override;
    void drawForeground(QPainter* painter, const QRectF& area) override;

private:
    /// Null outside the plot.
    [[nodiscard]] const RecordedMoment* frameNearest(QPointF point) const;

    /// The series and frame of the sample within reach of a point. A spike is narrower than anyone can aim.
    [[nodiscard]] std::optional<std::pair<const TimingSeries*, double>> sampleNear(QPointF point) const;

    QValueAxis* m_frames;
    QValueAxis* m_time;
    std::vector<QLineSeries*> m_lines;
    std::vector<TimingSeries> m_series;
    std::vector<MomentPtr> m_ends;
    Timeline m_timeline;
};

} // namespace orrery
