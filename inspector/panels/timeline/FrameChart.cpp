#include "inspector/panels/timeline/FrameChart.h"

#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QKeyEvent>
#include <QValueAxis>

#include <cmath>
#include <numeric>

namespace orrery {
namespace {

QColor withAlpha(QColor color, int alpha)
{
    color.setAlpha(alpha);
    return color;
}

} // namespace

FrameChart::FrameChart(Session& session)
    : m_session(session), m_axis(FrameAxis::of(session)), m_frames(addAxis(Qt::AlignBottom, tr("Frame"))),
      m_time(addAxis(Qt::AlignLeft, tr("Time")))
{
    setObjectName("frameChart");
    setAccessibleName(tr("Time of each frame, by system"));
    setFocusPolicy(Qt::StrongFocus);
    m_frames->setGridLineVisible(false);
    connect(chart(), &QChart::plotAreaChanged, this, &FrameChart::lookChanged, Qt::QueuedConnection);
    connect(chart(), &QChart::plotAreaChanged, this, [this](const QRectF& plot) { m_axis.setInset(plot.left()); });
    connect(&m_axis, &FrameAxis::changed, this, &FrameChart::lookChanged);
    connect(&session, &Session::statusChanged, viewport(), qOverload<>(&QWidget::update));
    connect(&session, &Session::rangeChanged, viewport(), qOverload<>(&QWidget::update));
}

FramePicture::Look FrameChart::nextLook()
{
    m_axis.followMoment();
    FramePicture::Look look{m_axis.span(), chart()->plotArea().size(), devicePixelRatioF(), presentationScale(),
                            m_picture->top};
    const ScheduleState& schedule = m_session.world().schedule();
    const bool hasPick = m_session.picked().kind == Picked::Kind::System;
    for (const SystemInfo& system : schedule.systems) {
        look.colors[system.name] =
            withAlpha(systemColor(schedule, system.name), hasPick && system.name != m_session.picked().name ? 90 : 255);
    }
    look.other = mutedColor();
    look.kept = palette().color(QPalette::Highlight);
    return look;
}

void FrameChart::showPicture(std::shared_ptr<const FramePicture> picture)
{
    m_picture = std::move(picture);
    const bool isTimed = std::ranges::any_of(m_picture->bars, [](const auto& bar) { return bar.height > 0; });
    m_frames->setTitleText(timeline().back()->cause.kind == Cause::Kind::Sample ? tr("Sample") : tr("Frame"));
    showRange(*m_frames, m_picture->span.from, m_picture->span.to, 1);
    showTimes(*m_time, 0, isTimed ? m_picture->top : 1);
    m_time->setVisible(isTimed || m_picture->bars.empty());
    const bool hasRun = timeline().back()->frame() != timeline().front()->frame();
    setPlaceholder(m_picture->bars.empty() && !m_axis.zoomed() && !hasRun
                       ? tr("Play or step to see what each frame takes.")
                       : QString());
    updateReadout();
    viewport()->update();
}

void FrameChart::showWholeRun()
{
    m_axis.showWholeRun();
}

double FrameChart::xOf(double place) const
{
    return xOfValue(*m_frames, place);
}

double FrameChart::placeAt(double x) const
{
    const QRectF plot = chart()->plotArea();
    return std::lerp(m_frames->min(), m_frames->max(), (x - plot.left()) / std::max(plot.width(), 1.0));
}

std::uint64_t FrameChart::frameAt(double x) const
{
    return std::clamp(static_cast<std::uint64_t>(std::max(std::round(placeAt(x)), 0.0)), timeline().front()->frame(),
                      timeline().back()->frame());
}

double FrameChart::placeOf(std::uint64_t position) const
{
    // Only another future can give a position another place.
    if (const std::uint64_t lineage = timeline().back()->lineage; std::exchange(m_placesLineage, lineage) != lineage)
        m_places.clear();
    const auto [entry, isNew] = m_places.try_emplace(position);
    if (isNew)
        entry->second = placeOnAxis(*timeline().factsAt(timeline().indexAt(position)));
    return entry->second;
}

std::vector<FrameChart::Sign> FrameChart::signs() const
{
    std::vector<Sign> all;
    using Marks = std::vector<FramePicture::Placed>;
    const auto add = [&](const Marks& marks, const char* icon, const QColor& color, const QString& kind) {
        double lastX = -1e9;
        for (const auto& [mark, place] : marks) {
            if (place >= m_frames->min() && place <= m_frames->max() && xOf(place) - lastX >= 3) {
                all.push_back({mark, place, icon, color, kind});
                lastX = xOf(place);
            }
        }
    };
    const auto placed = [this](const std::vector<Mark>& marks) {
        Marks result;
        for (const Mark& mark : marks)
            result.emplace_back(mark, placeOf(mark.position));
        return result;
    };
    Marks restarts = m_picture->restarts;
    if (const Timeline& abandoned = m_session.moment().abandoned; abandoned.size() != 0) {
        restarts.emplace(restarts.begin(),
                         Mark{abandoned.front()->position, tr("another run went on from here").toStdString()},
                         placeOnAxis(*abandoned.front()));
    }
    add(placed(timeline().edits()), "edit", palette().color(QPalette::Text), tr("Edit"));
    for (const FramePicture::SettingMark& mark : m_picture->settings) {
        if (mark.place >= m_frames->min() && mark.place <= m_frames->max())
            all.push_back({{mark.position, {}}, mark.place, "setting", palette().color(QPalette::Text), {}, &mark});
    }
    add(restarts, "restart", categoryColor(4), tr("Restart"));
    add(placed(timeline().bookmarks()), "bookmark", categoryColor(1), tr("Bookmark"));
    add(placed(m_session.hits()), "breakpoint", errorColor(), tr("Hit"));
    add(m_picture->failures, "warning", errorColor(), tr("Failure"));
    add(placed(timeline().damage()), "warning", warningColor(), tr("Damage"));
    return all;
}

QRectF FrameChart::rectOf(const Sign& sign) const
{
    const double side = 14 * presentationScale();
    return {xOf(sign.place) - (side / 2), 1, side, side};
}

const FramePicture::Bar* FrameChart::barNear(double x) const
{
    constexpr double reach = 4;
    const FramePicture::Bar* under = nullptr;
    const FramePicture::Bar* spike = nullptr;
    for (const FramePicture::Bar& bar : m_picture->bars) {
        const double left = xOf(bar.span.from);
        const double right = xOf(bar.span.to);
        if (x >= left && x < right)
            under = &bar;
        if (right - left < reach && x >= left - reach && x <= right + reach && (!spike || bar.height > spike->height))
            spike = &bar;
    }
    return spike && (!under || spike->height > under->height * 1.5) ? spike : under;
}

QString FrameChart::readoutAt(QPointF point) const
{
    QStringList lines;
    constexpr qsizetype mostLines = 12;
    std::size_t unlisted = 0;
    for (const Sign& sign : signs()) {
        if (!rectOf(sign).contains(point))
            continue;
        if (sign.settings) {
            const QStringList listed = sign.settings->changes.mid(0, std::max<qsizetype>(mostLines - lines.size(), 0));
            lines += listed;
            unlisted += sign.settings->count - static_cast<std::size_t>(listed.size());
        } else {
            lines << tr("%1: %2").arg(sign.kind, toQt(printable(sign.mark.label)));
        }
    }
    if (unlisted != 0)
        lines << tr("Further changes of settings here: %1").arg(unlisted);
    const FramePicture::Bar* bar = lines.isEmpty() ? barNear(point.x()) : nullptr;
    if (!bar)
        return lines.join('\n');
    lines << (bar->span.length() > 1 ? tr("%1 %2, the slowest here") : QString("%1 %2"))
                 .arg(m_frames->titleText())
                 .arg(bar->frame);
    constexpr std::size_t mostListed = 8;
    std::multimap<Duration, const SystemRun*, std::greater<>> slowest;
    for (const SystemRun& run : bar->trace->runs)
        slowest.emplace(run.time.duration, &run);
    for (const auto& [time, run] : slowest) {
        if (lines.size() <= static_cast<qsizetype>(mostListed))
            lines << timeText(milliseconds(time)) + "   " + toQt(printable(run->name));
    }
    if (bar->isThinned)
        lines << tr("Kept here: %1").arg(resolutionText(timeline().strideAt(timeline().indexAt(bar->position))));
    return lines.join('\n');
}

void FrameChart::drawForeground(QPainter* painter, const QRectF& area)
{
    const QRectF plot = chart()->plotArea();
    painter->drawImage(QRectF(plot.topLeft(), QSizeF(plot.width(), plot.height() + (3 * presentationScale()))),
                       m_picture->image);
    ChartView::drawForeground(painter, area);
    const auto between = [&](double from, double to) {
        return QRectF(QPointF(xOf(from), plot.top()), QPointF(xOf(to), plot.bottom())).intersected(plot);
    };
    for (const Mark& damage : timeline().damage()) {
        const std::size_t next = std::min(timeline().indexAt(damage.position) + 1, timeline().size() - 1);
        painter->fillRect(between(placeOf(damage.position), placeOf(timeline().positionAt(next))),
                          QBrush(warningColor(), Qt::BDiagPattern));
    }
    painter->setPen(QPen(mutedColor(), presentationScale(), Qt::DashLine));
    for (const FramePicture::SettingMark& mark : m_picture->settings)
        drawLineAt(*painter, *m_frames, mark.place);
    const double now = placeOnAxis(*m_session.moment().recorded());
    if (!m_session.moment().isLatest())
        painter->fillRect(between(now, m_frames->max() + 1), withAlpha(palette().color(QPalette::Base), 130));
    if (const std::optional<FrameRange>& range = m_session.range()) {
        painter->fillRect(between(static_cast<double>(range->first) - 0.5, static_cast<double>(range->last) + 0.5),
                          withAlpha(palette().color(QPalette::Highlight), 70));
    }
    painter->setPen(QPen(m_session.moment().isLatest() ? palette().color(QPalette::Text) : warningColor(),
                         2 * presentationScale()));
    drawLineAt(*painter, *m_frames, now);
    paintMarks(*painter);
}

void FrameChart::paintMarks(QPainter& painter) const
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(palette().text());
    const double top = chart()->plotArea().top();
    const double half = 3 * presentationScale();
    for (const FramePicture::Bar& bar : m_picture->bars) {
        const double middle = std::midpoint(bar.span.from, bar.span.to);
        if (const double x = xOf(middle);
            bar.height > m_picture->top && middle >= m_frames->min() && middle <= m_frames->max())
            painter.drawPolygon(QPolygonF({{x - half, top}, {x + half, top}, {x, top - (2 * half)}}));
    }
    painter.setBrush(palette().base());
    for (const Sign& sign : signs()) {
        painter.drawEllipse(rectOf(sign));
        namedIcon(sign.icon, sign.color).paint(&painter, rectOf(sign).toRect());
    }
}

void FrameChart::goTo(QPointF point)
{
    std::vector<Sign> all = signs();
    std::ranges::reverse(all); // The last is drawn on top.
    const auto sign = std::ranges::find_if(all, [&](const Sign& one) { return rectOf(one).contains(point); });
    const FramePicture::Bar* bar = barNear(point.x());
    if (sign != all.end() && std::string_view(sign->icon) == "bookmark")
        m_session.goToBookmark(sign->mark);
    else if (sign != all.end())
        m_session.submit(request::Seek{sign->mark.position});
    else if (bar)
        m_session.submit(request::Seek{bar->position, request::Stride::Frame});
    else
        m_session.submit(
            request::Seek{timeline().positionAt(timeline().indexAtFrame(frameAt(point.x()))), request::Stride::Frame});
}

void FrameChart::mousePressEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton)
        return;
    m_rangeStart =
        event->modifiers().testFlag(Qt::ShiftModifier) ? std::optional(frameAt(event->position().x())) : std::nullopt;
    mouseMoveEvent(event);
}

void FrameChart::mouseMoveEvent(QMouseEvent* event)
{
    ChartView::mouseMoveEvent(event);
    if (!event->buttons().testFlag(Qt::LeftButton))
        return;
    const std::uint64_t frame = frameAt(event->position().x());
    if (m_rangeStart)
        m_session.setRange(FrameRange{std::min(*m_rangeStart, frame), std::max(*m_rangeStart, frame)});
    else
        goTo(event->position());
}

void FrameChart::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    Q_EMIT frameEntered();
}

/// The bar that a click would go to comes under the pointer, however thin it is. Going further in holds on to that
/// bar, although the plot shifts as its labels change.
void FrameChart::zoomAtPointer(double x, double factor)
{
    const FramePicture::Bar* bar = barNear(x);
    double place = bar ? static_cast<double>(bar->frame) : placeAt(x);
    if (m_aim && m_aim->x == x && m_aim->span == m_axis.zoomed())
        place = m_aim->place;
    m_axis.zoom(place, factor, (placeAt(x) - m_frames->min()) / (m_frames->max() - m_frames->min()));
    m_aim = factor <= 1 && m_axis.zoomed() ? std::optional(Aim{x, place, m_axis.span()}) : std::nullopt;
}

void FrameChart::wheelEvent(QWheelEvent* event)
{
    if (m_axis.pan(*event))
        return;
    const QPointF turn = QPointF(event->angleDelta()) / 120;
    if (turn.y() > 0 && m_axis.span().length() <= FrameAxis::fewestFrames + 0.01) {
        if (!m_session.status().playing)
            goTo(event->position());
        Q_EMIT frameEntered();
    } else {
        zoomAtPointer(event->position().x(), std::pow(1.5, -turn.y()));
    }
}

void FrameChart::keyPressEvent(QKeyEvent* event)
{
    const double now = placeOnAxis(*m_session.moment().recorded());
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right) {
        m_session.submit(request::Move{key == Qt::Key_Left ? Direction::Backwards : Direction::Forwards,
                                       event->modifiers().testFlag(Qt::ShiftModifier) ? request::Stride::Frame
                                                                                      : request::Stride::Moment});
    } else if (key == Qt::Key_Plus || key == Qt::Key_Minus) {
        m_axis.zoom(now, key == Qt::Key_Plus ? 0.5 : 2);
    } else if (key == Qt::Key_F) {
        showWholeRun();
    } else if (key == Qt::Key_Escape) {
        m_session.setRange(std::nullopt);
    } else {
        event->ignore();
    }
}

} // namespace orrery
