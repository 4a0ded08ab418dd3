#include "inspector/panels/timings/TimingChart.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QLineSeries>
#include <QValueAxis>

#include <cmath>

namespace orrery {

TimingChart::TimingChart() : m_frames(addFrameAxis()), m_time(new QValueAxis)
{
    setObjectName("timingChart");
    setAccessibleName(tr("Time of each system over frames"));

    m_time->setLabelFormat("%g ms");

    styleAxis(*m_time);

    chart()->addAxis(m_time, Qt::AlignLeft);
}

void TimingChart::setTimings(std::vector<TimingSeries> series, std::vector<MomentPtr> frames, Timeline timeline)
{
    m_series = std::move(series);
    m_ends = std::move(frames);
    m_timeline = std::move(timeline);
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

    const auto first = static_cast<double>(m_ends.empty() ? 1 : m_ends.front()->frame());
    showFrames(*m_frames, first - 1, m_ends.empty() ? 1 : static_cast<double>(m_ends.back()->frame()));
    fitAxis(*m_time, m_ends.empty() ? 1 : highest);
    setPlaceholder(m_ends.empty() ? tr("Play or step to measure the systems.") : QString());
    updateReadout();
}

QString TimingChart::readoutAt(QPointF point) const
{
    const RecordedMoment* end = frameNearest(point);
    if (!end)
        return {};
    QStringList lines{
        (end->frameTrace->stepped ? tr("Frame %1, stepped one system at a time") : tr("Frame %1")).arg(end->frame())};
    for (const TimingSeries& series : m_series) {
        const auto sample = std::ranges::find(series.points, static_cast<double>(end->frame()), &QPointF::x);
        if (sample != series.points.end())
            lines << tr("%1 ms   %2").arg(millisecondsText(sample->y()), series.name);
    }
    return lines.join('\n');
}

void TimingChart::mousePressEvent(QMouseEvent* event)
{
    const RecordedMoment* end = event->button() == Qt::LeftButton ? frameNearest(event->position()) : nullptr;
    if (!end)
        return;
    request::Seek seek{end->position, request::Stride::Frame};
    const auto sample = sampleNear(event->position());
    for (std::size_t index = m_timeline.indexAt(end->position);
         sample && index > 0 && m_timeline[index]->frame() == end->frame(); --index) {
        if (toQt(printable(m_timeline[index]->cause.system)) == sample->first->name)
            seek = {m_timeline[index]->position};
    }
    Q_EMIT momentPicked(seek);
}

void TimingChart::drawForeground(QPainter* painter, const QRectF& area)
{
    ChartView::drawForeground(painter, area);
    const std::optional<QPointF> point = pointer();
    if (const RecordedMoment* end = point ? frameNearest(*point) : nullptr)
        drawLineAt(*painter, *m_frames, static_cast<double>(end->frame()));
}

const RecordedMoment* TimingChart::frameNearest(QPointF point) const
{
    const std::optional<double> under = valueAt(*m_frames, point);
    if (m_ends.empty() || !under)
        return nullptr;
    const auto sample = sampleNear(point);
    const double frame = sample ? sample->second : *under;
    return std::ranges::min(
               m_ends, {},
               [frame](const MomentPtr& end) { return std::abs(static_cast<double>(end->frame()) - frame); })
        .get();
}

std::optional<std::pair<const TimingSeries*, double>> TimingChart::sampleNear(QPointF point) const
{
    const QRectF plot = chart()->plotArea();
    std::optional<std::pair<const TimingSeries*, double>> found;
    double nearest = 8;
    for (const TimingSeries& series : m_series) {
        for (const QPointF& sample : series.color.isValid() ? series.points : QList<QPointF>()) {
            const QPointF pixel(
                plot.left() + (plot.width() * (sample.x() - m_frames->min()) / (m_frames->max() - m_frames->min())),
                plot.bottom() - (plot.height() * sample.y() / m_time->max()));
            if (const double distance = QLineF(pixel, point).length(); distance < nearest) {
                nearest = distance;
                found = {&series, sample.x()};
            }
        }
    }
    return found;
}

} // namespace orrery
