#include "inspector/panels/timeline/MatchLane.h"

#include "inspector/panels/timeline/FrameChart.h"
#include "inspector/panels/timeline/MatchFinder.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QHelpEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace orrery {

MatchLane::MatchLane(MatchFinder& finder, const FrameChart& chart) : m_finder(finder), m_chart(chart)
{
    setObjectName("matchLane");
    setAccessibleName(tr("Where the query has matches"));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(&finder, &MatchFinder::changed, this, qOverload<>(&QWidget::update));
    connect(chart.chart(), &QChart::plotAreaChanged, this, qOverload<>(&QWidget::update));
}

QSize MatchLane::sizeHint() const
{
    return {0, fontMetrics().ascent()};
}

QRectF MatchLane::track() const
{
    const QRectF plot = m_chart.chart()->plotArea();
    return {QPointF(std::round(plot.left()), 3), QPointF(std::round(plot.right()), height() - 1)};
}

QRectF MatchLane::rectOf(const FrameSpan& span) const
{
    const double least = std::round(3 * presentationScale());
    const QRectF all = track();
    const double from = std::round(m_chart.xOf(span.from));
    const double to = std::round(m_chart.xOf(span.to));
    // One that only touches an end of the axis, as the first and the latest moment do, is drawn inside it.
    const double left =
        from > all.right() || to < all.left() ? from : std::min(std::max(from, all.left()), all.right() - least);
    return {QPointF(left, all.top()), QPointF(to < all.left() ? to : std::max(to, left + least), all.bottom())};
}

FrameSpan MatchLane::untilLatest(double from) const
{
    return {from, std::max(from, m_finder.latestPlace())};
}

template <class Item>
const Item* MatchLane::itemNear(const std::vector<Item>& items, double x) const
{
    constexpr double reach = 3;
    const auto distance = [&](const Item& item) {
        const QRectF rect = rectOf(item.span);
        return std::max({rect.left() - x, x - rect.right(), 0.0});
    };
    auto near = std::ranges::partition_point(items, [&](const Item& item) { return rectOf(item.span).right() < x; });
    if (near != items.begin() && (near == items.end() || distance(*(near - 1)) < distance(*near)))
        --near;
    return near != items.end() && distance(*near) <= reach ? &*near : nullptr;
}

QString MatchLane::textAt(double x) const
{
    constexpr qsizetype longestQuery = 120;
    const MatchMap& map = m_finder.map();
    const QString whole = toQt(printable(m_finder.text().toStdString()));
    QString query = tr("Query: %1").arg(whole.size() > longestQuery ? whole.left(longestQuery) + "…" : whole);
    if (x < track().left() || x > rectOf(untilLatest(0)).right() + 3)
        return query;
    if (!m_finder.error().isEmpty())
        return tr("The query has an error: %1").arg(m_finder.error()) + "\n\n" + query;
    QStringList lines;
    if (const MatchMap::Stretch* stretch = itemNear(map.stretches, x))
        lines << tr("Matches in %1").arg(matchFramesText(stretch->moments.firstFrame, stretch->moments.lastFrame));
    const auto tell = [&](const std::vector<MatchMap::Gap>& gaps, const QString& form) {
        if (const MatchMap::Gap* gap = itemNear(gaps, x))
            lines << form.arg(matchFramesText(gap->firstFrame, gap->lastFrame), toQt(printable(gap->cause)));
    };
    tell(map.unanswered, tr("No answer for %1: %2"));
    tell(map.missing, tr("Some moments of %1 could not be asked: %2"));
    if (map.failure && x >= rectOf(untilLatest(map.failure->span.from)).left())
        lines << tr("The search failed at frame %1: %2")
                     .arg(map.failure->firstFrame)
                     .arg(toQt(printable(map.failure->cause)));
    if (const std::optional<double> from = m_finder.lookingFrom(); from && x >= rectOf(untilLatest(*from)).left())
        lines << tr("Still looking; the search has yet to get here");
    if (lines.isEmpty())
        lines << tr("No match here");
    return lines.join('\n') + "\n\n" + query;
}

bool MatchLane::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto& help = dynamic_cast<QHelpEvent&>(*event);
    QToolTip::showText(help.globalPos(), plainToolTip(textAt(help.x())), this, {help.x() - 1, 0, 3, height()});
    return true;
}

void MatchLane::paintSpan(QPainter& painter, const FrameSpan& span, const QColor& color, Qt::BrushStyle style) const
{
    const QRectF rect = rectOf(span).intersected(track());
    QColor wash = color;
    wash.setAlpha(50);
    painter.fillRect(rect, wash);
    painter.fillRect(rect, QBrush(color, style));
}

/// It passes over those that would add no pixel, so the time goes by the width and not by their number.
template <class Item>
void MatchLane::paintItems(QPainter& painter, const std::vector<Item>& items, const QColor& color,
                           Qt::BrushStyle style) const
{
    auto next = items.begin();
    double x = track().left();
    while (x < track().right()) {
        next =
            std::partition_point(next, items.end(), [&](const Item& item) { return rectOf(item.span).right() <= x; });
        if (next == items.end())
            break;
        paintSpan(painter, next->span, color, style);
        x = rectOf(next->span).right();
    }
}

void MatchLane::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const QString title = tr("Matches");
    QFont small = font();
    small.setPointSizeF(QFontInfo(small).pointSizeF() * 0.85);
    painter.setFont(small);
    painter.setPen(mutedColor());
    if (const QRectF gutter(0, 0, track().left() - 4, height());
        painter.fontMetrics().horizontalAdvance(title) <= gutter.width())
        painter.drawText(gutter, Qt::AlignRight | Qt::AlignVCenter, title);
    if (!m_finder.error().isEmpty())
        return;
    QColor faint = palette().color(QPalette::Text);
    faint.setAlpha(20);
    painter.fillRect(rectOf(untilLatest(0)).intersected(track()), faint);
    const MatchMap& map = m_finder.map();
    if (const std::optional<double> from = m_finder.lookingFrom())
        paintSpan(painter, untilLatest(*from), mutedColor(), Qt::Dense6Pattern);
    if (map.failure)
        paintSpan(painter, untilLatest(map.failure->span.from), errorColor(), Qt::DiagCrossPattern);
    paintItems(painter, map.unanswered, warningColor(), Qt::BDiagPattern);
    paintItems(painter, map.stretches, goodColor(), Qt::SolidPattern);
    paintItems(painter, map.missing, mutedColor(), Qt::FDiagPattern);
}

void MatchLane::mousePressEvent(QMouseEvent* event)
{
    const MatchMap::Stretch* stretch = itemNear(m_finder.map().stretches, event->position().x());
    if (stretch && event->button() == Qt::LeftButton)
        m_finder.goTo(*stretch);
}

} // namespace orrery
