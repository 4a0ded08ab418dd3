#include "inspector/panels/timeline/BatchChart.h"

#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QValueAxis>

#include <cmath>

namespace orrery {

BatchChart::BatchChart(Session& session)
    : m_session(session), m_time(addAxis(Qt::AlignBottom, tr("Time"))), m_lanes(addAxis(Qt::AlignLeft, tr("Thread")))
{
    setObjectName("batchChart");
    setAccessibleName(tr("Systems and batches of one frame, by thread"));
    m_lanes->setReverse(true);
    m_lanes->setGridLineVisible(false);
    chart()->setMargins(chart()->margins() + QMargins(24, 0, 0, 0)); // For the title beside the first label.
}

void BatchChart::followMoment()
{
    const Moment& moment = m_session.moment();
    m_pause = moment.pause;
    m_isInFrame = moment.recorded()->inFrame();
    m_trace = moment.trace;
    if (m_pause && m_trace->frame != moment.world->schedule().frame) // Nothing of this frame has run yet.
        m_trace = std::make_shared<const FrameTrace>(FrameTrace{.threadCount = m_trace->threadCount, .runs = {}});
    m_bars.clear();
    for (const SystemRun& run : m_trace->runs) {
        const QColor color = systemColor(moment.world->schedule(), run.name);
        m_bars.push_back({&run, nullptr, color});
        for (const BatchRun& batch : run.batches)
            m_bars.push_back({&run, &batch, color});
    }
    // A bar is never thinner than a few pixels, so an engine's many would cover the game's own.
    std::ranges::stable_partition(m_bars, [](const Bar& bar) { return bar.color.saturation() == 0; });
    m_zoomed = m_zoomed && !m_bars.empty();
    if (!m_zoomed) {
        m_from = 0;
        m_to = roundTop(m_bars.empty() ? 1 : milliseconds(m_trace->duration) * (m_pause ? 2 : 1), m_to);
    }
    showSpan();
    setPlaceholder(m_bars.empty() && !m_pause ? tr("Each frame's systems and batches appear here.") : QString());
    updateReadout();
    viewport()->update();
}

void BatchChart::showSpan()
{
    showTimes(*m_time, m_from, m_to);
    showRange(*m_lanes, -0.5, m_trace->threadCount - 0.5, 1);
}

void BatchChart::resizeEvent(QResizeEvent* event)
{
    ChartView::resizeEvent(event);
    showSpan();
}

QRectF BatchChart::rectOfPausedBatch(std::size_t batch) const
{
    QRectF rest = laneRect(0);
    rest.setLeft(std::max(xOf(m_trace->duration), rest.left()) + 2);
    const double width = rest.width() / static_cast<double>(m_pause->place.batchCount);
    return {rest.left() + (width * static_cast<double>(batch)), rest.top(), std::max(width, 2.0), rest.height()};
}

QRectF BatchChart::rectOf(const Bar& bar) const
{
    const double narrowest = 3 * presentationScale();
    const QRectF lane = laneRect(bar.time().thread);
    const double strip = std::min(lane.height() * 0.55, fontMetrics().height() + 1.0);
    const double left = xOf(bar.time().start);
    const double width = std::max(xOf(bar.time().start + bar.time().duration) - left, narrowest);
    if (bar.batch)
        return {left, lane.top() + strip, width, lane.height() - strip};
    return {left, lane.top(), width, bar.run->batches.empty() ? lane.height() : strip};
}

QString BatchChart::readoutAt(QPointF point) const
{
    const Bar* bar = barAt(point);
    return bar ? linesAbout(*bar).join('\n') : QString();
}

QStringList BatchChart::linesAbout(const Bar& bar)
{
    const SystemRun& run = *bar.run;
    QStringList lines{toQt(printable(run.name))};
    if (bar.batch)
        lines.front() += tr(", batch %1 of %2").arg(bar.batch - run.batches.data() + 1).arg(run.batches.size());
    if (bar.batch || !run.batches.empty() || run.rows != 0) // A game may not count them.
        lines << Counts::rows(bar.batch ? bar.batch->range.count : run.rows);
    lines << tr("%1 on thread %2, from %3")
                 .arg(timeText(milliseconds(bar.time().duration)))
                 .arg(bar.time().thread)
                 .arg(timeText(milliseconds(bar.time().start)));
    if (!run.failure.empty())
        lines << tr("Failed: %1").arg(toQt(printable(run.failure)));
    return lines;
}

void BatchChart::drawForeground(QPainter* painter, const QRectF& area)
{
    ChartView::drawForeground(painter, area);
    painter->setClipRect(chart()->plotArea());
    QColor idle = mutedColor();
    idle.setAlpha(m_bars.empty() ? 0 : 70);
    for (unsigned thread = 0; thread < m_trace->threadCount; ++thread) {
        QRectF lane = laneRect(thread);
        lane.setRight(std::min(xOf(m_trace->duration), lane.right()));
        painter->fillRect(lane, QBrush(idle, Qt::BDiagPattern));
    }
    for (const Bar& bar : m_bars)
        paintBar(*painter, bar);
    painter->setPen(QPen(palette().color(QPalette::Text), 2 * presentationScale()));
    painter->setBrush(Qt::NoBrush);
    if (m_pause) {
        paintPause(*painter);
    } else if (m_isInFrame && !m_bars.empty()) {
        for (const Bar& bar : m_bars) {
            if (bar.run == &m_trace->runs.back() && !bar.batch)
                painter->drawRect(rectOf(bar)); // The one that was just stepped.
        }
    }
}

void BatchChart::paintPause(QPainter& painter) const
{
    const ScriptPlace& place = m_pause->place;
    QColor color = systemColor(m_session.world().schedule(), place.system);
    constexpr std::size_t mostApart = 100;
    for (std::size_t batch = 0; batch < place.batchCount; batch += (place.batchCount / mostApart) + 1) {
        color.setAlpha(batch < place.batch ? 170 : 45);
        painter.fillRect(rectOfPausedBatch(batch).adjusted(0, 0, -1, 0), color);
    }
    color.setAlpha(255);
    painter.setBrush(color);
    painter.drawRect(rectOfPausedBatch(place.batch));
}

void BatchChart::mousePressEvent(QMouseEvent* event)
{
    const Bar* bar = barAt(event->position());
    if (!bar || event->button() != Qt::LeftButton)
        return;
    if (!bar->batch) {
        m_session.pick({Picked::Kind::System, bar->run->name});
        return;
    }
    const Picked batch{Picked::Kind::Batch, linesAbout(*bar).join(", ").toStdString()};
    std::vector<Entity> entities = bar->run->entitiesOf(*bar->batch);
    // The last is the one that other panels show, and the first of a batch is the natural one for that.
    std::ranges::sort(entities, std::greater());
    entities.erase(std::ranges::unique(entities).begin(), entities.end());
    m_session.select(std::move(entities));
    m_session.pick(batch);
}

/// Goes to the moment after that system.
void BatchChart::mouseDoubleClickEvent(QMouseEvent* event)
{
    const Bar* bar = barAt(event->position());
    const Moment& moment = m_session.moment();
    for (std::size_t index = moment.index;
         bar && index > 0 && moment.timeline.factsAt(index)->frame() == moment.recorded()->frame(); --index) {
        if (moment.timeline.factsAt(index)->cause.system == bar->run->name) {
            m_session.submit(request::Seek{moment.timeline.factsAt(index)->position});
            return;
        }
    }
}

void BatchChart::wheelEvent(QWheelEvent* event)
{
    constexpr double shortestSpan = 0.001;
    const QRectF plot = chart()->plotArea();
    const double whole = milliseconds(m_trace->duration);
    const double share = std::clamp((event->position().x() - plot.left()) / plot.width(), 0.0, 1.0);
    const double anchor = std::lerp(m_from, m_to, share);
    const double span = std::max((m_to - m_from) * std::pow(1.4, -event->angleDelta().y() / 120.0), shortestSpan);
    const bool goesIn = event->angleDelta().y() > 0;
    if (goesIn)
        Q_EMIT frameEntered();
    else if (!m_zoomed)
        Q_EMIT frameLeft();
    m_zoomed = goesIn || span < whole;
    m_from = m_zoomed ? std::max(anchor - (span * share), 0.0) : 0;
    m_to = m_zoomed ? m_from + span : roundTop(whole, 0);
    showSpan();
    viewport()->update();
}

double BatchChart::xOf(Duration time) const
{
    const QRectF plot = chart()->plotArea();
    return plot.left() + (plot.width() * (milliseconds(time) - m_from) / (m_to - m_from));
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
                              : fontMetrics().elidedText(name, name.contains('.') ? Qt::ElideLeft : Qt::ElideRight,
                                                         static_cast<int>(rect.width()) - 4);
    if (fontMetrics().horizontalAdvance(label) + 2 < rect.width() && fontMetrics().ascent() <= rect.height() &&
        label.size() > (bar.batch || label == name ? 0 : 2)) {
        painter.setPen(qGray(fill.rgb()) > 140 ? Qt::black : Qt::white);
        painter.drawText(rect, Qt::AlignCenter, label);
    }
}

} // namespace orrery
