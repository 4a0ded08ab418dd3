#include "inspector/panels/sweep/SweepChart.h"

#include "inspector/analysis/sweep/SettingChanges.h"
#include "inspector/panels/sweep/SweepText.h"
#include "inspector/widgets/Appearance.h"

#include <QMouseEvent>
#include <QPainter>
#include <QValueAxis>

#include <algorithm>

namespace orrery {

SweepChart::SweepChart() : m_columns(addAxis(Qt::AlignBottom, {})), m_time(addAxis(Qt::AlignLeft, {}))
{
    setObjectName("sweepChart");
    setAccessibleName(tr("Time by batch size and thread count"));
    setRenderHint(QPainter::Antialiasing);
    setFocusPolicy(Qt::NoFocus); // The table has the same points, for the keyboard.
    m_columns->setVisible(false);
    fitAxes();
}

void SweepChart::showReport(std::shared_ptr<const SweepReport> report, const SweepPoint* current)
{
    m_report = std::move(report);
    m_current = current;
    fitAxes();
    updateReadout();
    viewport()->update();
}

void SweepChart::setChosen(int position)
{
    m_chosen = position;
    viewport()->update();
}

void SweepChart::resizeEvent(QResizeEvent* event)
{
    ChartView::resizeEvent(event);
    fitAxes();
}

void SweepChart::fitAxes()
{
    const int line = fontMetrics().height();
    chart()->setMargins({2, line + 10, 10, line + 8}); // For the legend and the labels.
    m_time->setVisible(m_report != nullptr);
    m_columns->setTitleText({});
    if (!m_report)
        return;
    double highest = 0;
    for (const SweepPoint& point : m_report->points)
        highest = std::max(highest, point.times.empty() ? 0 : quantileOf(m_report->comparedTimes(point), 0.5));
    m_top = roundTop(highest * 1.1, 0);
    m_columns->setTitleText(m_report->isSplit ? tr("Batch size") : tr("Threads"));
    m_columns->setRange(-0.5, static_cast<double>(columnCount()) - 0.5);
    m_time->setTitleText(m_report->isSplit ? tr("Time") : tr("Whole frame"));
    showTimes(*m_time, 0, m_top);
}

std::size_t SweepChart::columnCount() const
{
    return m_report->isSplit ? m_report->batchSizes.size() : m_report->threadCounts.size();
}

double SweepChart::yOf(double milliseconds) const
{
    const QRectF plot = chart()->plotArea();
    return plot.bottom() - (plot.height() * std::min(milliseconds / m_top, 1.0));
}

QPointF SweepChart::placeOf(const SweepPoint& point) const
{
    const auto position =
        static_cast<std::size_t>(m_report->find(point.batchSize, point.threads) - m_report->points.data());
    return {xOfValue(*m_columns, static_cast<double>(position % columnCount())),
            yOf(quantileOf(m_report->comparedTimes(point), 0.5))};
}

const SweepPoint* SweepChart::pointNear(QPointF place) const
{
    if (!m_report)
        return nullptr;
    const SweepPoint* nearest = nullptr;
    double least = 16 * presentationScale();
    for (const SweepPoint& point : m_report->points) {
        if (const double distance = point.times.empty() ? least : QLineF(place, placeOf(point)).length();
            distance < least) {
            least = distance;
            nearest = &point;
        }
    }
    return nearest;
}

QString SweepChart::readoutAt(QPointF point) const
{
    const SweepPoint* near = pointNear(point);
    if (!near)
        return {};
    const std::vector<double>& times = m_report->comparedTimes(*near);
    return tr("%1 with %2\nHalf of its repeats took %3 to %4")
        .arg(timeText(quantileOf(times, 0.5)), SweepText::setting(*m_report, *near), timeText(quantileOf(times, 0.25)),
             timeText(quantileOf(times, 0.75)));
}

void SweepChart::mousePressEvent(QMouseEvent* event)
{
    if (const SweepPoint* near = pointNear(event->position()); near && event->button() == Qt::LeftButton)
        Q_EMIT pointClicked(static_cast<int>(near - m_report->points.data()));
}

void SweepChart::drawForeground(QPainter* painter, const QRectF& area)
{
    ChartView::drawForeground(painter, area);
    if (!m_report)
        return;
    paintLabels(*painter);
    paintLegend(*painter);
    if (m_chosen >= 0 && m_chosen < std::ssize(m_report->points)) {
        QColor halo = palette().color(QPalette::Highlight);
        halo.setAlpha(90);
        painter->setPen(Qt::NoPen);
        painter->setBrush(halo);
        if (const SweepPoint& chosen = m_report->points[static_cast<std::size_t>(m_chosen)]; !chosen.times.empty())
            painter->drawEllipse(placeOf(chosen), 12 * presentationScale(), 12 * presentationScale());
    }
    for (std::size_t line = 0; line < m_report->points.size() / columnCount(); ++line)
        paintLine(*painter, line);
    if (m_current && !m_current->times.empty())
        paintRing(*painter, placeOf(*m_current));
}

/// From the right, so that "one batch" always has its label where there is no room for all.
void SweepChart::paintLabels(QPainter& painter) const
{
    painter.setPen(mutedColor());
    const double leftmost = fontMetrics().horizontalAdvance(m_columns->titleText()) + 8;
    double taken = width() + 6;
    for (std::size_t column = columnCount(); column-- != 0;) {
        const QString text = m_report->isSplit ? batchSizeText(m_report->batchSizes[column])
                                               : QString::number(m_report->threadCounts[column]);
        QRectF box(0, chart()->plotArea().bottom() + 7, fontMetrics().horizontalAdvance(text) + 1,
                   fontMetrics().height());
        box.moveLeft(
            std::min(xOfValue(*m_columns, static_cast<double>(column)) - (box.width() / 2), width() - box.width()));
        if (box.right() + 4 <= taken && box.left() >= leftmost) {
            painter.drawText(box, Qt::AlignCenter, text);
            taken = box.left();
        }
    }
}

void SweepChart::paintLegend(QPainter& painter) const
{
    const double side = fontMetrics().height();
    QRectF box(chart()->plotArea().left(), 2, side, side);
    const auto label = [&](const QString& text) {
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(QPointF(box.right() + 2, box.top() + fontMetrics().ascent()), text);
        box.translate((1.6 * side) + fontMetrics().horizontalAdvance(text), 0);
    };
    const std::vector<unsigned>& counts = m_report->threadCounts;
    for (std::size_t line = 0; m_report->isSplit && line < counts.size(); ++line) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(categoryColor(line));
        painter.drawEllipse(box.center(), side / 4, side / 4);
        const bool isBrief = counts.size() > 3 && line + 1 != counts.size();
        label(isBrief ? QString::number(counts[line]) : SweepText::threads(counts[line]));
    }
    if (m_current && !m_current->times.empty()) {
        paintRing(painter, box.center());
        label(tr("current"));
    }
}

void SweepChart::paintLine(QPainter& painter, std::size_t line) const
{
    const double scale = presentationScale();
    const QColor color = categoryColor(line);
    painter.setBrush(color);
    const SweepPoint* last = nullptr;
    for (const SweepPoint& point : std::span(m_report->points).subspan(line * columnCount(), columnCount())) {
        const SweepPoint* before = std::exchange(last, &point);
        if (point.times.empty())
            continue;
        const QPointF place = placeOf(point);
        const std::vector<double>& times = m_report->comparedTimes(point);
        painter.setPen(QPen(color, scale));
        painter.drawLine(QLineF(place.x(), yOf(quantileOf(times, 0.25)), place.x(), yOf(quantileOf(times, 0.75))));
        painter.drawEllipse(place, 3 * scale, 3 * scale);
        painter.setPen(QPen(color, 2 * scale));
        if (before && !before->times.empty())
            painter.drawLine(placeOf(*before), place);
    }
}

void SweepChart::paintRing(QPainter& painter, QPointF centre) const
{
    painter.setPen(QPen(palette().color(QPalette::Text), 1.5 * presentationScale()));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(centre, 6.5 * presentationScale(), 6.5 * presentationScale());
}

} // namespace orrery
