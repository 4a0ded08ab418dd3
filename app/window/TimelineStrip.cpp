#include "app/window/TimelineStrip.h"

#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace orrery {
namespace {

/// From this width on, moments can be told apart.
constexpr double distinctPixels = 3;

} // namespace

QString resolutionText(std::uint64_t stride)
{
    if (stride <= 1)
        return stride == 0 ? TimelineStrip::tr("every moment") : TimelineStrip::tr("frame ends");
    return TimelineStrip::tr("every %1 frames").arg(stride);
}

TimelineStrip::TimelineStrip(Session& session) : m_session(session)
{
    setObjectName("timeline");
    setAccessibleName(tr("Timeline"));
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    connect(&session, &Session::statusChanged, this, qOverload<>(&QWidget::update));
}

double TimelineStrip::xOf(std::uint64_t position) const
{
    return band().left() + (static_cast<double>(position - timeline().front()->position) * pixelsPerMoment());
}

QSize TimelineStrip::sizeHint() const
{
    return {200, fontMetrics().height() + 19};
}

bool TimelineStrip::event(QEvent* event)
{
    const auto* help = event->type() == QEvent::ToolTip ? dynamic_cast<QHelpEvent*>(event) : nullptr;
    if (!help)
        return QWidget::event(event);
    const std::size_t index = timeline().indexAt(targetAt(help->pos().x()).position);
    QStringList lines{momentText(*timeline()[index]),
                      tr("Kept here: %1").arg(resolutionText(timeline().strideAt(index)))};
    const auto mark = std::ranges::find(timeline().bookmarks(), timeline()[index]->position, &Mark::position);
    if (mark != timeline().bookmarks().end())
        lines.prepend(toQt(mark->label));
    QToolTip::showText(help->globalPos(), plainToolTip(lines.join('\n')), this);
    return true;
}

void TimelineStrip::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintBand(painter);
    paintFrameNumbers(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    paintMarks(painter);
    const double x = xOf(m_session.moment().recorded()->position);
    const QColor color = palette().color(hasFocus() ? QPalette::Highlight : QPalette::WindowText);
    painter.setPen(QPen(color, 2));
    painter.drawLine(QLineF(x, 1, x, band().bottom() + 3));
    painter.setBrush(color);
    painter.drawPolygon(QPolygonF({{x - 3, 1}, {x + 3, 1}, {x, 5}}));
}

void TimelineStrip::mousePressEvent(QMouseEvent* event)
{
    mouseMoveEvent(event);
}

void TimelineStrip::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons().testFlag(Qt::LeftButton))
        m_session.submit(targetAt(event->position().x()));
}

void TimelineStrip::wheelEvent(QWheelEvent* event)
{
    if (const int turn = event->angleDelta().y(); turn != 0)
        m_session.submit(request::Move{turn > 0 ? Direction::Backwards : Direction::Forwards});
}

void TimelineStrip::keyPressEvent(QKeyEvent* event)
{
    if (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right) {
        QWidget::keyPressEvent(event);
        return;
    }
    m_session.submit(request::Move{event->key() == Qt::Key_Left ? Direction::Backwards : Direction::Forwards,
                                   event->modifiers().testFlag(Qt::ShiftModifier) ? request::Stride::Frame
                                                                                  : request::Stride::Moment});
}

QRectF TimelineStrip::band() const
{
    return {8, 6, std::max(width() - 16.0, 1.0), 11};
}

double TimelineStrip::pixelsPerMoment() const
{
    constexpr double widest = 24;
    return std::min(band().width() /
                        std::max(static_cast<double>(timeline().back()->position - timeline().front()->position), 1.0),
                    widest);
}

double TimelineStrip::positionAt(double x) const
{
    return static_cast<double>(timeline().front()->position) + std::max((x - band().left()) / pixelsPerMoment(), 0.0);
}

request::Seek TimelineStrip::targetAt(double x) const
{
    constexpr double reach = 4;
    for (const Mark& mark : timeline().bookmarks()) {
        if (std::abs(xOf(mark.position) - x) <= std::min(reach, pixelsPerMoment() < distinctPixels ? reach : 1))
            return {mark.position};
    }
    const std::size_t index = timeline().indexAt(static_cast<std::uint64_t>(std::llround(positionAt(x))));
    // Where a pixel holds several moments, which of them it hit would be chance.
    if (pixelsPerMoment() >= distinctPixels || index == 0)
        return {timeline()[index]->position};
    return {timeline()[timeline().frameAfter(index - 1)]->position, request::Stride::Frame};
}

void TimelineStrip::paintBand(QPainter& painter) const
{
    const QRectF area = band();
    QColor faint = palette().color(QPalette::WindowText);
    faint.setAlpha(22);
    painter.fillRect(area, faint);
    const bool isDistinct = pixelsPerMoment() >= distinctPixels;
    for (int x = static_cast<int>(area.left()); x < xOf(timeline().back()->position); ++x) {
        const std::size_t index =
            std::min(timeline().indexAt(static_cast<std::uint64_t>(positionAt(x))) + 1, timeline().size() - 1);
        const RecordedMoment& moment = *timeline()[index];
        const std::uint64_t stride = timeline().strideAt(index);
        QColor color = palette().color(QPalette::Highlight);
        if (stride != 0)
            color.setAlpha(std::max(130 - (16 * static_cast<int>(std::bit_width(stride))), 40));
        else if (moment.cause.failed)
            color = errorColor();
        else if (isDistinct)
            color = moment.cause.kind == Cause::Kind::System
                        ? systemColor(m_session.world().schedule(), moment.cause.system)
                        : mutedColor();
        if (!isDistinct || x + 1 < xOf(moment.position))
            painter.fillRect(QRectF(x, area.top(), 1, area.height()), color);
    }
}

void TimelineStrip::paintFrameNumbers(QPainter& painter) const
{
    const std::uint64_t first = timeline().front()->frame();
    const std::uint64_t last = timeline().back()->frame();
    const double labelWidth = fontMetrics().horizontalAdvance(QString::number(last)) + 36;
    const double used = std::max(xOf(timeline().back()->position) - band().left(), 1.0);
    const double rough = static_cast<double>(last - first) * labelWidth / used;
    std::uint64_t step = 1;
    for (int turn = 0; static_cast<double>(step) < rough; ++turn)
        step = turn % 3 == 1 ? step * 5 / 2 : step * 2; // 1, 2, 5, 10
    painter.setPen(mutedColor());
    for (std::uint64_t frame = (first + step - 1) / step * step; frame <= last && frame >= first; frame += step) {
        const std::size_t index = timeline().indexAtFrame(frame);
        const RecordedMoment& kept = *timeline()[index];
        double x = xOf(kept.position);
        if (kept.frame() != frame) {
            const RecordedMoment& next = *timeline()[index + 1];
            x = std::lerp(x, xOf(next.position),
                          static_cast<double>(frame - kept.frame()) / static_cast<double>(next.frame() - kept.frame()));
        } else if (kept.inFrame()) {
            continue;
        }
        painter.drawLine(QLineF(x, band().bottom(), x, band().bottom() + 2));
        const double half = fontMetrics().horizontalAdvance(QString::number(frame)) / 2.0;
        painter.drawText(
            QPointF(std::min(std::max(x - half, 0.0), width() - (2 * half)), height() - fontMetrics().descent()),
            QString::number(frame));
    }
}

void TimelineStrip::paintMarks(QPainter& painter) const
{
    const double top = band().top();
    painter.setPen(Qt::NoPen);
    painter.setBrush(palette().windowText());
    for (const Mark& edit : timeline().edits())
        painter.drawEllipse(QPointF(xOf(edit.position), band().center().y()), 2.5, 2.5);
    painter.setBrush(categoryColor(1));
    for (const Mark& mark : timeline().bookmarks()) {
        const double x = xOf(mark.position);
        painter.drawPolygon(QPolygonF({{x - 4, 0}, {x + 4, 0}, {x + 4, top + 6}, {x, top + 3}, {x - 4, top + 6}}));
    }
    if (const Timeline& abandoned = m_session.moment().abandoned; abandoned.size() != 0) {
        const double x = xOf(abandoned.front()->position);
        painter.setPen(QPen(mutedColor(), 1.5, Qt::DotLine));
        painter.drawPolyline(
            QPolygonF({{x, top}, {x + 4, 2}, {std::min(xOf(abandoned.back()->position), band().right()), 2}}));
    }
}

} // namespace orrery
