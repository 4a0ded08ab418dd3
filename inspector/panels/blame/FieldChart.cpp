#include "inspector/panels/blame/FieldChart.h"

#include "inspector/widgets/Appearance.h"

#include <QLineSeries>
#include <QValueAxis>

#include <cmath>
#include <set>

namespace orrery {

FieldChart::FieldChart()
    : m_frames(addAxis(Qt::AlignBottom, tr("Frame"))), m_values(addAxis(Qt::AlignLeft, tr("Value"))),
      m_line(new QLineSeries)
{
    setObjectName("fieldChart");
    setAccessibleName(tr("The field over frames"));
    chart()->addSeries(m_line);
    m_line->attachAxis(m_frames);
    m_line->attachAxis(m_values);

    m_line->setMarkerSize(2.5);
}

void FieldChart::setLineColor(const QColor& color)
{
    m_line->setPen(QPen(color, presentationScale()));
}

void FieldChart::setCurrentFrame(double frame)
{
    m_currentFrame = frame;
    viewport()->update();
}

std::vector<std::size_t> FieldChart::worthPlotting(std::span<const double> values)
{
    constexpr std::size_t mostStretches = 1000;
    const std::size_t length = (values.size() / mostStretches) + 1;
    std::vector<std::size_t> kept;
    for (std::size_t first = 0; first < values.size(); first += length) {
        std::optional<std::size_t> lowest;
        std::optional<std::size_t> highest;
        std::optional<std::size_t> nonFinite;
        for (std::size_t i = first; i < std::min(first + length, values.size()); ++i) {
            if (!std::isfinite(values[i])) {
                nonFinite = nonFinite.value_or(i);
                continue;
            }
            lowest = !lowest || values[i] < values[*lowest] ? i : *lowest;
            highest = !highest || values[i] > values[*highest] ? i : *highest;
        }
        for (const std::optional<std::size_t>& index : std::set{lowest, highest, nonFinite}) {
            if (index)
                kept.push_back(*index);
        }
    }
    return kept;
}

void FieldChart::setSamples(std::vector<Sample> samples, double firstFrame, double lastFrame)
{
    m_samples = std::move(samples);
    QList<QPointF> points;
    for (const Sample& sample : m_samples) {
        if (!std::isfinite(sample.value))
            continue;
        // Qt Charts cannot lay out an axis whose span is itself too large for a double.
        constexpr double largest = 1e300;
        const double value = std::clamp(sample.value, -largest, largest);
        if (!points.isEmpty() && sample.frame > points.back().x() + 1 && m_samples.size() < 1000)
            points.emplace_back(sample.frame - 1, points.back().y()); // It stayed as it was until then.
        points.emplace_back(sample.frame, value);
    }
    if (!points.isEmpty() && std::isfinite(m_samples.back().value) && points.back().x() < lastFrame)
        points.emplace_back(lastFrame, points.back().y());
    m_line->setPointsVisible(points.size() <= 30);
    m_line->replace(points);
    const auto [low, high] = points.isEmpty() ? std::pair(0.0, 0.0)
                                              : std::pair(std::ranges::min(points, {}, &QPointF::y).y(),
                                                          std::ranges::max(points, {}, &QPointF::y).y());
    showValues(*m_values, low, high);
    showRange(*m_frames, firstFrame, firstFrame + roundTop(std::max(lastFrame - firstFrame, 10.0), 0), 1);
    setPlaceholder(m_samples.empty() ? tr("Only numbers are plotted.") : QString());
    updateReadout();
    viewport()->update();
}

QString FieldChart::readoutAt(QPointF point) const
{
    const Sample* sample = sampleNearest(point);
    return sample ? sample->readout : QString();
}

void FieldChart::mousePressEvent(QMouseEvent* event)
{
    if (const Sample* sample = event->button() == Qt::LeftButton ? sampleNearest(event->position()) : nullptr)
        Q_EMIT positionPicked(sample->position);
}

void FieldChart::drawForeground(QPainter* painter, const QRectF& area)
{
    ChartView::drawForeground(painter, area);
    painter->setPen(QPen(palette().color(QPalette::Text), presentationScale()));
    drawLineAt(*painter, *m_frames, m_currentFrame);
    painter->setPen(QPen(errorColor(), presentationScale(), Qt::DashLine));
    for (const Sample& sample : m_samples) {
        if (!std::isfinite(sample.value))
            drawLineAt(*painter, *m_frames, sample.frame);
    }
}

const FieldChart::Sample* FieldChart::sampleNearest(QPointF point) const
{
    const std::optional<double> frame = valueAt(*m_frames, point);
    if (!frame || m_samples.empty())
        return nullptr;
    return &*std::ranges::min_element(m_samples, {},
                                      [&frame](const Sample& sample) { return std::abs(sample.frame - *frame); });
}

} // namespace orrery
