#include "inspector/charts/TimingChart.h"

#include "inspector/models/Appearance.h"

#include <QLineSeries>
#include <QValueAxis>

#include <cmath>

namespace orrery {

TimingChart::TimingChart() : m_frames(new QValueAxis), m_time(new QValueAxis)
{
    setObjectName("timingChart");
    setAccessibleName(tr("Time of each system over frames"));
    m_frames->setLabelFormat("%.0f");
    m_frames->setTickCount(3);
    m_time->setLabelFormat("%g ms");
    styleAxis(*m_frames);
    styleAxis(*m_time);
    chart()->addAxis(m_frames, Qt::AlignBottom);
    chart()->addAxis(m_time, Qt::AlignLeft);
}

void TimingChart::setTimings(std::vector<TimingSeries> series, std::shared_ptr<const TimingHistory> history)
{
    m_series = std::move(series);
    m_history = std::move(history);
    constexpr qsizetype mostDotted = 30;
    double highest = 0;
    std::size_t used = 0;
    for (const TimingSeries& source : m_series) {
        if (!source.color.isValid())
            continue;
        if (used == m_lines.size()) {
            chart()->addSeries(m_lines.emplace_back(new QLineSeries));
            m_lines.back()->attachAxis(m_frames);
            m_lines.back()->attachAxis(m_time);
            m_lines.back()->setMarkerSize(2);
        }
        QLineSeries& line = *m_lines[used++];
        line.setPen(QPen(source.color, 1)); // Wider lines are many times slower to draw.
        line.setPointsVisible(source.points.size() <= mostDotted);
        line.replace(source.points);
        for (const QPointF& point : source.points)
            highest = std::max(highest, point.y());
    }
    for (; m_lines.size() > used; m_lines.pop_back()) {
        chart()->removeSeries(m_lines.back());
        delete m_lines.back();
    }

    const auto first = static_cast<double>(m_history->empty() ? 1 : m_history->front()->frame);
    const auto last = static_cast<double>(m_history->empty() ? 1 : m_history->back()->frame);
    m_frames->setRange(first - 1, first - 1 + (std::ceil((last - first + 1) / 10) * 10));
    fitAxis(*m_time, m_history->empty() ? 1 : highest);
    setPlaceholder(m_history->empty() ? tr("Play or step to measure the systems.") : QString());
    updateReadout();
}

QString TimingChart::readoutAt(QPointF point) const
{
    const FrameTimes* times = frameNearest(point);
    if (!times)
        return {};
    QStringList lines{
        (times->stepped ? tr("Frame %1, stepped one system at a time") : tr("Frame %1")).arg(times->frame)};
    for (const TimingSeries& series : m_series) {
        const auto sample = std::ranges::find(series.points, static_cast<double>(times->frame), &QPointF::x);
        if (sample != series.points.end())
            lines << tr("%1 ms   %2").arg(millisecondsText(sample->y()), series.name);
    }
    return lines.join('\n');
}

void TimingChart::drawForeground(QPainter* painter, const QRectF& area)
{
    ChartView::drawForeground(painter, area);
    const std::optional<QPointF> point = pointer();
    if (const FrameTimes* times = point ? frameNearest(*point) : nullptr) {
        const QRectF plot = chart()->plotArea();
        const double x = plot.left() + (plot.width() * (static_cast<double>(times->frame) - m_frames->min()) /
                                        (m_frames->max() - m_frames->min()));
        painter->drawLine(QLineF(x, plot.top(), x, plot.bottom()));
    }
}

const FrameTimes* TimingChart::frameNearest(QPointF point) const
{
    const QRectF plot = chart()->plotArea();
    if (m_history->empty() || !plot.contains(point))
        return nullptr;
    const double frame = std::lerp(m_frames->min(), m_frames->max(), (point.x() - plot.left()) / plot.width());
    return std::ranges::min(*m_history, {},
                            [frame](const auto& times) { return std::abs(static_cast<double>(times->frame) - frame); })
        .get();
}

} // namespace orrery
