#include "inspector/panels/timings/BatchChart.h"

#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QCategoryAxis>

#include <cmath>

namespace orrery {

BatchChart::BatchChart() : m_time(new QValueAxis), m_lanes(new QCategoryAxis)
{
    setObjectName("batchChart");
    setAccessibleName(tr("Systems and batches of one frame, by thread"));
    m_time->setLabelFormat("%.3g ms");
    m_lanes->setReverse(true);
    m_lanes->setGridLineVisible(false);
    styleAxis(*m_time);
    styleAxis(*m_lanes);
    chart()->addAxis(m_time, Qt::AlignBottom);
    chart()->addAxis(m_lanes, Qt::AlignLeft);
    setLaneCount(1);
}

void BatchChart::setMoment(const Moment& moment)
{
    m_trace = moment.trace;
    m_bars.clear();
    for (const SystemRun& run : m_trace->runs) {
        const QColor color = systemColor(moment.world->schedule(), run.name);
        m_bars.push_back({&run, nullptr, color});
        for (const BatchRun& batch : run.batches)
            m_bars.push_back({&run, &batch, color});
    }
    setLaneCount(m_trace->threadCount);
    m_zoomed = m_zoomed && !m_bars.empty();
    if (!m_zoomed)
        fitAxis(*m_time, m_bars.empty() ? 1 : milliseconds(m_trace->duration));
    setPlaceholder(m_bars.empty() ? tr("Play or step to see systems and their batches on each thread.") : QString());
    updateReadout();
    viewport()->update();
}

QRectF BatchChart::rectOf(const Bar& bar) const
{
    constexpr double narrowest = 3;
    const QRectF lane = laneRect(bar.time().thread);
    const double strip = std::min(lane.height() * 0.36, fontMetrics().height() + 2.0);
    const double left = xOf(bar.time().start);
    const double width = std::max(xOf(bar.time().start + bar.time().duration) - left, narrowest);
    if (bar.batch)
        return {left, lane.top() + strip, width, lane.height() - strip};
    return {left, lane.top(), width, bar.run->batches.empty() ? lane.height() : strip};
}

QString BatchChart::readoutAt(QPointF point) const
{
    const Bar* bar = barAt(point);
    if (!bar)
        return {};
    const SystemRun& run = *bar->run;
    QStringList lines{toQt(printable(run.name))};
    if (bar->batch)
        lines.front() += tr(", batch %1 of %2").arg(bar->batch - run.batches.data() + 1).arg(run.batches.size());
    lines << Counts::rows(bar->batch ? bar->batch->range.count : run.rows)
          << tr("%1 ms on thread %2, from %3 ms")
                 .arg(millisecondsText(milliseconds(bar->time().duration)))
                 .arg(bar->time().thread)
                 .arg(millisecondsText(milliseconds(bar->time().start)));
    if (!run.failure.empty())
        lines << tr("Failed: %1").arg(toQt(printable(run.failure)));
    return lines.join('\n');
}

void BatchChart::drawForeground(QPainter* painter, const QRectF& area)
{
    ChartView::drawForeground(painter, area);
    if (m_bars.empty())
        return;
    painter->setClipRect(chart()->plotArea());
    QColor idle = mutedColor();
    idle.setAlpha(110);
    for (unsigned thread = 0; thread < m_trace->threadCount; ++thread) {
        QRectF lane = laneRect(thread);
        lane.setRight(std::min(xOf(m_trace->duration), lane.right()));
        painter->fillRect(lane, QBrush(idle, Qt::BDiagPattern));
    }
    for (const Bar& bar : m_bars)
        paintBar(*painter, bar);
}

void BatchChart::mousePressEvent(QMouseEvent* event)
{
    const Bar* bar = barAt(event->position());
    if (!bar || event->button() != Qt::LeftButton)
        return;
    std::vector<Entity> entities;
    for (const BatchRun& batch : bar->run->batches) {
        if (!bar->batch || bar->batch == &batch)
            std::ranges::copy(bar->run->entitiesOf(batch), std::back_inserter(entities));
    }
    // The last is the one that other panels show, and the first of a batch is the natural one for that.
    std::ranges::sort(entities, std::greater());
    entities.erase(std::ranges::unique(entities).begin(), entities.end());
    Q_EMIT entitiesPicked(entities);
}

void BatchChart::wheelEvent(QWheelEvent* event)
{
    constexpr double shortestSpan = 0.001;
    const QRectF plot = chart()->plotArea();
    const double whole = milliseconds(m_trace->duration);
    const double share = std::clamp((event->position().x() - plot.left()) / plot.width(), 0.0, 1.0);
    const double anchor = std::lerp(m_time->min(), m_time->max(), share);
    const double span =
        std::max((m_time->max() - m_time->min()) * std::pow(1.4, -event->angleDelta().y() / 120.0), shortestSpan);
    m_zoomed = event->angleDelta().y() > 0 || span < whole;
    if (m_zoomed) {
        const double start = std::max(anchor - (span * share), 0.0);
        m_time->setRange(start, start + span);
    } else {
        fitAxis(*m_time, whole);
    }
    viewport()->update();
}

void BatchChart::setLaneCount(unsigned count)
{
    if (std::cmp_equal(m_lanes->count(), count))
        return;
    for (const QString& label : m_lanes->categoriesLabels())
        m_lanes->remove(label);
    m_lanes->setStartValue(0);
    for (unsigned thread = 0; thread < count; ++thread)
        m_lanes->append(tr("Thread %1").arg(thread), thread + 1);
    m_lanes->setRange(0, count);
}

double BatchChart::xOf(Duration time) const
{
    const QRectF plot = chart()->plotArea();
    return plot.left() + (plot.width() * (milliseconds(time) - m_time->min()) / (m_time->max() - m_time->min()));
}

QRectF BatchChart::laneRect(unsigned thread) const
{
    const QRectF plot = chart()->plotArea();
    const double height = plot.height() / m_trace->threadCount;
    return {plot.left(), plot.top() + (height * (thread + 0.07)), plot.width(), height * 0.86};
}

const BatchChart::Bar* BatchChart::barAt(QPointF point) const
{
    const Bar* top = nullptr;
    for (const Bar& bar : m_bars) {
        if (rectOf(bar).contains(point))
            top = &bar;
    }
    return chart()->plotArea().contains(point) ? top : nullptr;
}

void BatchChart::paintBar(QPainter& painter, const Bar& bar) const
{
    const QRectF rect = rectOf(bar).intersected(chart()->plotArea());
    // Alternating shades keep batches apart even when they are too narrow for a border.
    const QColor fill = bar.batch ? bar.color.lighter((bar.batch - bar.run->batches.data()) % 2 == 0 ? 125 : 108)
                                  : bar.color.darker(125);
    painter.fillRect(rect, bar.run->failure.empty() ? fill : errorColor());
    if (rect.width() <= 5)
        return;
    painter.setPen(palette().color(QPalette::Base));
    painter.drawRect(rect);
    const QString name = toQt(printable(bar.run->name));
    const QString label = bar.batch
                              ? QString::number(bar.batch->range.count)
                              : fontMetrics().elidedText(name, Qt::ElideRight, static_cast<int>(rect.width()) - 4);
    if (fontMetrics().horizontalAdvance(label) + 2 < rect.width() && fontMetrics().ascent() <= rect.height() &&
        label.size() > (bar.batch ? 0 : 1)) {
        painter.setPen(bar.batch ? Qt::black : Qt::white);
        painter.drawText(rect, Qt::AlignCenter, label);
    }
}

} // namespace orrery
