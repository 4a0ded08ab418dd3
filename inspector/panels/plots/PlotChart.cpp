#include "inspector/panels/plots/PlotChart.h"

#include "inspector/panels/plots/PlotText.h"
#include "inspector/widgets/Appearance.h"

#include <QKeyEvent>
#include <QLineSeries>
#include <QValueAxis>

#include <cmath>

namespace orrery {
namespace {

constexpr double aimingReach = 4;

QPen plotPen(std::size_t color)
{
    return {categoryColor(color), 1.5 * presentationScale(), Qt::SolidLine, Qt::RoundCap};
}

QColor seeThrough(QColor color, int alpha)
{
    color.setAlpha(alpha);
    return color;
}

QColor stateColor(const PlottedSeries& series, const Value& state, const QString& text)
{
    if (state.as<bool>())
        return categoryColor(series.color);
    const Value::List& states = series.facts().states;
    const auto found = std::ranges::find(states, state);
    return categoryColor(found == states.end() ? qHash(text) % categoryCount
                                               : series.color + static_cast<std::size_t>(found - states.begin()));
}

} // namespace

PlotChart::PlotChart(Session& session)
    : m_session(session), m_axis(FrameAxis::of(session)), m_frames(addAxis(Qt::AlignBottom, tr("Frame"))),
      m_values(addAxis(Qt::AlignLeft, {}))
{
    setObjectName("plotChart");
    setAccessibleName(tr("Plot of values over frames"));
    setFocusPolicy(Qt::StrongFocus);
    setRenderHint(QPainter::Antialiasing);
    m_frames->setGridLineVisible(false);
    connect(chart(), &QChart::plotAreaChanged, this, &PlotChart::fitMargins, Qt::QueuedConnection);
    connect(&m_axis, &FrameAxis::insetChanged, this, &PlotChart::fitMargins, Qt::QueuedConnection);
    connect(&m_axis, &FrameAxis::changed, this, &PlotChart::lookChanged);
    connect(&session, &Session::momentChanged, viewport(), qOverload<>(&QWidget::update));
    connect(&session, &Session::rangeChanged, viewport(), qOverload<>(&QWidget::update));
}

double PlotChart::columns() const
{
    return width() / (2 * presentationScale());
}

void PlotChart::showPicture(std::shared_ptr<const PlotPicture> picture, const QString& placeholder)
{
    m_picture = std::move(picture);
    const bool isSampled = m_session.moment().timeline.back()->cause.kind == Cause::Kind::Sample;
    m_frames->setTitleText(isSampled ? tr("Sample") : tr("Frame"));
    showRange(*m_frames, m_picture->span.from, m_picture->span.to, 1);
    showValues(*m_values, m_picture->low, m_picture->high);
    m_values->setVisible(!m_picture->lines.empty());
    showLines();
    fitMargins();
    setPlaceholder(placeholder);
    updateReadout();
    viewport()->update();
}

/// A series cannot break, so each run is one. A line may be in a thousand pieces, and the short ones are painted.
void PlotChart::showLines()
{
    constexpr std::size_t mostSeries = 96;
    m_scraps.clear();
    for (const PlotPicture::Line& line : m_picture->lines) {
        for (const QList<QPointF>& run : line.runs)
            m_scraps.push_back({&run, line.series.color});
    }
    const auto longer =
        std::ranges::stable_partition(m_scraps, [](const Scrap& run) { return run.points->size() <= 2; });
    const std::size_t count = std::min(longer.size(), mostSeries);
    while (m_lines.size() > count) {
        chart()->removeSeries(m_lines.back());
        delete m_lines.back();
        m_lines.pop_back();
    }
    while (m_lines.size() < count) {
        QLineSeries* line = m_lines.emplace_back(new QLineSeries);
        chart()->addSeries(line);
        line->attachAxis(m_frames);
        line->attachAxis(m_values);
    }
    const std::span<const Scrap> runs = std::span(m_scraps).last(count);
    for (std::size_t i = 0; i < count; ++i) {
        m_lines[i]->setPen(plotPen(runs[i].color));
        m_lines[i]->replace(*runs[i].points);
    }
    m_scraps.resize(m_scraps.size() - count);
}

double PlotChart::laneHeight() const
{
    const auto count = static_cast<double>(std::max<std::size_t>(m_picture->lanes.size(), 1));
    const double line = fontMetrics().height();
    if (m_picture->lines.empty())
        return std::min(2 * line, chart()->plotArea().height() / count);
    return std::min(line + 2, height() * 0.45 / count);
}

void PlotChart::fitMargins()
{
    QMargins margins = chart()->margins();
    const double labels = chart()->plotArea().left() - margins.left();
    const double inset = std::max(m_axis.inset(), m_picture->lanes.empty() ? 0 : 4.0 * fontMetrics().height());
    const double lanes = m_picture->lines.empty() ? 0 : laneHeight() * static_cast<double>(m_picture->lanes.size());
    if (const double left = std::max(inset - labels, 2.0); std::abs(left - margins.left()) >= 1)
        margins.setLeft(qRound(left));
    margins.setTop(4 + qRound(lanes));
    if (margins != chart()->margins())
        chart()->setMargins(margins);
}

QRectF PlotChart::field() const
{
    QRectF area = chart()->plotArea();
    area.setTop(m_picture->lanes.empty() ? area.top() : laneRect(0).top());
    return area;
}

QRectF PlotChart::laneRect(std::size_t lane) const
{
    const QRectF plot = chart()->plotArea();
    const double top = m_picture->lines.empty() ? plot.top() : 2;
    return {plot.left(), top + (laneHeight() * static_cast<double>(lane)), plot.width(),
            std::max(laneHeight() - 2, 1.0)};
}

QPointF PlotChart::pointOf(QPointF value) const
{
    const QRectF plot = chart()->plotArea();
    const double share = (value.y() - m_values->min()) / (m_values->max() - m_values->min());
    return {xOfValue(*m_frames, value.x()), plot.bottom() - (share * plot.height())};
}

QRectF PlotChart::stripe(const FrameSpan& span, const QRectF& within) const
{
    const double least = 2 * presentationScale();
    const double left = std::max(std::round(xOfValue(*m_frames, span.from)), within.left());
    const double right = std::min(std::round(xOfValue(*m_frames, span.to)), within.right());
    if (right < left - 1)
        return {};
    return {std::min(left, within.right() - least), within.top(), std::max(right - left, least), within.height()};
}

double PlotChart::placeAt(double x) const
{
    const QRectF plot = chart()->plotArea();
    return std::lerp(m_frames->min(), m_frames->max(), (x - plot.left()) / std::max(plot.width(), 1.0));
}

/// Places on the axis, each with its height on the screen.
QList<QPointF> PlotChart::targetsFor(QPointF point) const
{
    QList<QPointF> targets;
    const auto addIfBrief = [&](const FrameSpan& span) {
        if (xOfValue(*m_frames, span.to) - xOfValue(*m_frames, span.from) < aimingReach)
            targets.emplace_back(span.from + 0.5, point.y());
    };
    for (std::size_t lane = 0; lane < m_picture->lanes.size(); ++lane) {
        if (!laneRect(lane).contains(point))
            continue;
        for (const PlotPicture::State& state : m_picture->lanes[lane].states)
            addIfBrief(state.span);
        return targets;
    }
    for (const PlotPicture::Line& line : m_picture->lines) {
        std::ranges::for_each(line.nonFinite, addIfBrief);
        for (const QList<QPointF>& run : line.runs) {
            for (const QPointF& value : run)
                targets.emplace_back(value.x(), pointOf(value).y());
        }
    }
    return targets;
}

std::uint64_t PlotChart::frameNear(QPointF point) const
{
    double place = placeAt(point.x());
    if (xOfValue(*m_frames, place + 1) - point.x() < aimingReach) {
        double nearest = std::numeric_limits<double>::infinity();
        for (const QPointF& target : targetsFor(point)) {
            const double across = std::abs(xOfValue(*m_frames, target.x()) - point.x());
            const double distance = std::hypot(across, target.y() - point.y());
            if (across <= aimingReach && distance < nearest) {
                nearest = distance;
                place = target.x();
            }
        }
    }
    const Timeline& timeline = m_session.moment().timeline;
    return std::clamp(static_cast<std::uint64_t>(std::max(place, 0.0)), timeline.front()->frame(),
                      timeline.back()->frame());
}

QString PlotChart::readoutAt(QPointF point) const
{
    constexpr qsizetype mostLines = 26;
    if ((m_picture->lines.empty() && m_picture->lanes.empty()) || point.y() > field().bottom() + aimingReach)
        return {};
    const std::uint64_t frame = frameNear(point);
    QStringList lines{m_frames->titleText() + ' ' + QString::number(frame)};
    const auto add = [&](const PlottedSeries& series) {
        lines << series.facts().name + ": " + plottedValueText(m_session.world(), series.valueAt(frame));
    };
    std::ranges::for_each(m_picture->lanes, add, &PlotPicture::Lane::series);
    std::ranges::for_each(m_picture->lines, add, &PlotPicture::Line::series);
    return (lines.size() > mostLines ? lines.first(mostLines - 1) << "…" : lines).join('\n');
}

void PlotChart::drawForeground(QPainter* painter, const QRectF& area)
{
    ChartView::drawForeground(painter, area);
    painter->setRenderHint(QPainter::Antialiasing, false);
    for (const FrameSpan& span : m_picture->unknown) {
        painter->fillRect(stripe(span, field()), seeThrough(mutedColor(), 30));
        painter->fillRect(stripe(span, field()), QBrush(seeThrough(mutedColor(), 130), Qt::BDiagPattern));
    }
    for (std::size_t lane = 0; lane < m_picture->lanes.size(); ++lane)
        paintLane(*painter, lane);
    paintLines(*painter);
    if (const std::optional<FrameRange>& range = m_session.range()) {
        painter->fillRect(stripe({endOfFrame(range->first) - 1, endOfFrame(range->last)}, field()),
                          seeThrough(palette().color(QPalette::Highlight), 50));
    }
    const Moment& moment = m_session.moment();
    if (const double now = placeOnAxis(*moment.recorded()); now >= m_frames->min() && now <= m_frames->max()) {
        // Thin and faint, since it often lies on the very spike that was clicked.
        painter->setPen(QPen(moment.isLatest() ? palette().color(QPalette::Text) : warningColor(), presentationScale(),
                             Qt::DashLine));
        painter->drawLine(QLineF(xOfValue(*m_frames, now), field().top(), xOfValue(*m_frames, now), field().bottom()));
    }
}

void PlotChart::paintLines(QPainter& painter) const
{
    const double radius = 1.75 * presentationScale();
    const QRectF plot = chart()->plotArea();
    painter.save();
    painter.setClipRect(plot.adjusted(-2 * radius, 0, 2 * radius, 0));
    for (const PlotPicture::Line& line : m_picture->lines) {
        for (const FrameSpan& span : line.nonFinite) {
            const QRectF band = stripe(span, plot);
            painter.fillRect(band, seeThrough(errorColor(), band.width() > 2 * aimingReach ? 40 : 150));
        }
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [values, color] : m_scraps) {
        QPolygonF points;
        for (const QPointF& value : *values)
            points << pointOf(value);
        painter.setPen(plotPen(color));
        painter.setBrush(categoryColor(color));
        if (const QRectF bounds = points.boundingRect(); bounds.width() + bounds.height() < radius)
            painter.drawEllipse(bounds.center(), radius / 2, radius / 2);
        else
            painter.drawPolyline(points);
    }
    painter.setBrush(palette().base());
    for (const PlotPicture::Line& line : m_picture->lines) {
        painter.setPen(plotPen(line.series.color));
        for (const QPointF& end : line.ends)
            painter.drawEllipse(pointOf(end), 1.5 * radius, 1.5 * radius);
    }
    painter.restore();
}

void PlotChart::paintLane(QPainter& painter, std::size_t index) const
{
    const PlotPicture::Lane& lane = m_picture->lanes[index];
    const QRectF whole = laneRect(index);
    const bool fitsText = whole.height() >= fontMetrics().ascent();
    const auto write = [&](const QRectF& room, const QString& text, Qt::TextElideMode cut) {
        if (fitsText && room.width() > 2 * fontMetrics().height())
            painter.drawText(room, Qt::AlignVCenter | Qt::TextDontClip,
                             fontMetrics().elidedText(text, cut, static_cast<int>(room.width())));
    };
    painter.setPen(categoryColor(lane.series.color));
    write({2, whole.top(), whole.left() - 4, whole.height()}, lane.series.facts().name, Qt::ElideLeft);
    for (const auto& [span, value] : lane.states) {
        const QRectF box = stripe(span, whole);
        if (box.isEmpty())
            continue;
        painter.fillRect(box, palette().base());
        if (value == Value(false)) {
            painter.fillRect(QRectF(box.left(), box.center().y(), box.width(), 1), categoryColor(lane.series.color));
        } else if (!value.isNull()) {
            const QString text = plottedValueText(m_session.world(), &value);
            const QColor color = stateColor(lane.series, value, text);
            painter.fillRect(box, color);
            painter.setPen(qGray(color.rgb()) > 135 ? Qt::black : Qt::white);
            write(box.adjusted(3, 0, -3, 0), value.as<bool>() ? lane.series.facts().name : text, Qt::ElideRight);
        }
    }
}

void PlotChart::mousePressEvent(QMouseEvent* event)
{
    mouseMoveEvent(event);
}

void PlotChart::mouseMoveEvent(QMouseEvent* event)
{
    ChartView::mouseMoveEvent(event);
    if (!event->buttons().testFlag(Qt::LeftButton))
        return;
    const Timeline& timeline = m_session.moment().timeline;
    m_session.submit(request::Seek{timeline.positionAt(timeline.indexAtFrame(frameNear(event->position()))),
                                   request::Stride::Frame});
}

/// Going further in holds on to the frame that was aimed at, although the plot shifts as its scale changes.
void PlotChart::wheelEvent(QWheelEvent* event)
{
    if (m_axis.pan(*event))
        return;
    const QPointF point = event->position();
    const bool goesOn = m_aim && m_aim->point == point && m_aim->span == m_axis.zoomed();
    const double place = goesOn ? m_aim->place : endOfFrame(frameNear(point));
    const double factor = std::pow(1.5, -event->angleDelta().y() / 120.0);
    const QRectF plot = chart()->plotArea();
    m_axis.zoom(place, factor, std::clamp((point.x() - plot.left()) / std::max(plot.width(), 1.0), 0.0, 1.0));
    m_aim = factor <= 1 ? std::optional(Aim{point, place, m_axis.span()}) : std::nullopt;
}

void PlotChart::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right) {
        m_session.submit(
            request::Move{key == Qt::Key_Left ? Direction::Backwards : Direction::Forwards, request::Stride::Frame});
    } else if (key == Qt::Key_Plus || key == Qt::Key_Minus) {
        m_axis.zoom(placeOnAxis(*m_session.moment().recorded()), key == Qt::Key_Plus ? 0.5 : 2);
    } else if (key == Qt::Key_F) {
        m_axis.showWholeRun();
    } else {
        event->ignore();
    }
}

void PlotChart::resizeEvent(QResizeEvent* event)
{
    ChartView::resizeEvent(event);
    Q_EMIT lookChanged();
}

} // namespace orrery
