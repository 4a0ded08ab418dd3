#include "inspector/widgets/ChartView.h"

#include "inspector/widgets/Appearance.h"

#include <QGraphicsLayout>
#include <QLabel>
#include <QValueAxis>

#include <cmath>

namespace orrery {
namespace {

/// The least of the factors, times a power of ten, that is no less than `rough`.
double roundedUp(double rough, std::initializer_list<double> factors)
{
    const double magnitude = std::pow(10, std::floor(std::log10(rough)));
    const auto* factor = std::ranges::lower_bound(factors, rough / magnitude * (1 - 1e-9));
    return magnitude * (factor == factors.end() ? 10 : *factor);
}

} // namespace

ChartView::ChartView() : m_readout(new QLabel(this))
{
    setFrameShape(QFrame::NoFrame);
    setMouseTracking(true);
    setMinimumSize(120, 60);
    chart()->legend()->hide(); // It would read names as markup.
    chart()->setBackgroundRoundness(0);
    chart()->setBackgroundBrush(palette().base());
    chart()->setMargins({2, 4, 10, 0});
    chart()->setLocale(QLocale::c());
    chart()->setLocalizeNumbers(true); // Only then may a label's format hold more than ASCII.
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    // Without a clip, Qt hands each grid line to other threads and waits for them.
    chart()->setFlag(QGraphicsItem::ItemClipsChildrenToShape);
    connect(chart(), &QChart::plotAreaChanged, this, [this] { viewport()->update(); }); // The foreground moves too.

    m_readout->setObjectName("chartReadout");
    m_readout->setWindowFlag(Qt::ToolTip); // A window of its own, so that a small chart does not clip it.
    m_readout->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_readout->setTextFormat(Qt::PlainText);
    m_readout->setFrameShape(QFrame::Box);
    m_readout->setMargin(4);
    m_readout->hide();
}

QValueAxis* ChartView::addAxis(Qt::Alignment side, const QString& title)
{
    auto* axis = new QValueAxis;
    axis->setTitleText(title);
    axis->setTitleVisible(side != Qt::AlignBottom); // That one is drawn beside its labels, to save a line.
    axis->setTickInterval(1);
    axis->setTickType(QValueAxis::TicksDynamic);
    styleAxis(*axis);
    chart()->addAxis(axis, side);
    return axis;
}

void ChartView::showRange(QValueAxis& axis, double from, double to, double finest, const QString& unit) const
{
    if (to - from < std::numeric_limits<double>::min()) // As for a frame that took no time. It would have no step.
        to = from + std::max(1.0, std::abs(from) / 10);
    const double line = fontMetrics().height();
    const double room = axis.orientation() == Qt::Horizontal ? width() / (7 * line) : (height() - line) / (1.9 * line);
    const double step = roundedUp(std::max((to - from) / std::max(room, 2.0), finest), {1, 2, 5});
    const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));
    const bool isPlain = decimals <= 6 && std::max(std::abs(from), std::abs(to)) < 1e10;
    const QString format = (isPlain ? QString("%.%1f").arg(decimals) : "%.7g") + (unit.isEmpty() ? unit : ' ' + unit);
    // Each setter lays the chart out again, even for the same value.
    if (format == axis.labelFormat() && step == axis.tickInterval() && from == axis.min() && to == axis.max())
        return;
    axis.setLabelFormat(format);
    // A wide range with the old, fine step would make millions of ticks.
    axis.setTickInterval(std::max(step, axis.tickInterval()));
    axis.setRange(from, to);
    axis.setTickInterval(step);
}

void ChartView::showTimes(QValueAxis& axis, double from, double to) const
{
    if (to < 1)
        showRange(axis, from * 1000, to * 1000, 0, "µs");
    else
        showRange(axis, from, to, 0, "ms");
}

void ChartView::showValues(QValueAxis& axis, double low, double high) const
{
    const double margin =
        std::max((high - low) / 20, high == low ? std::max(std::abs(high) / 10, 1.0) : std::abs(high) * 1e-6);
    showRange(axis, low - margin, high + margin);
}

std::optional<double> ChartView::valueAt(const QValueAxis& axis, QPointF point) const
{
    const QRectF plot = chart()->plotArea();
    if (!plot.adjusted(-4, -4, 4, 4).contains(point))
        return std::nullopt;
    return std::lerp(axis.min(), axis.max(), (point.x() - plot.left()) / plot.width());
}

double ChartView::xOfValue(const QValueAxis& axis, double value) const
{
    const QRectF plot = chart()->plotArea();
    return plot.left() + (plot.width() * (value - axis.min()) / (axis.max() - axis.min()));
}

void ChartView::drawLineAt(QPainter& painter, const QValueAxis& axis, double value) const
{
    const QRectF plot = chart()->plotArea();
    const double x = xOfValue(axis, value);
    if (value >= axis.min() && value <= axis.max())
        painter.drawLine(QLineF(x, plot.top(), x, plot.bottom()));
}

void ChartView::changeEvent(QEvent* event)
{
    QChartView::changeEvent(event);
    if (event->type() != QEvent::FontChange && event->type() != QEvent::PaletteChange)
        return;
    chart()->setBackgroundBrush(palette().base());
    setBackgroundBrush(palette().base());
    for (QAbstractAxis* axis : chart()->axes())
        styleAxis(*axis);
}

void ChartView::styleAxis(QAbstractAxis& axis) const
{
    QColor faint = palette().color(QPalette::Text);
    faint.setAlpha(28);
    axis.setLabelsColor(mutedColor());
    axis.setLabelsFont(font());
    axis.setTitleBrush(mutedColor());
    axis.setTitleFont(font());
    axis.setGridLineColor(faint);
    axis.setLineVisible(false);
    axis.setTruncateLabels(false);
}

void ChartView::setPlaceholder(const QString& text)
{
    if (std::exchange(m_placeholder, text) != text)
        viewport()->update();
}

void ChartView::updateReadout()
{
    const QString text = m_pointer ? readoutAt(*m_pointer) : QString();
    m_readout->setText(text);
    m_readout->adjustSize();
    if (m_pointer) {
        const bool onTheLeft = mapTo(window(), m_pointer->toPoint()).x() > window()->width() / 2;
        m_readout->move(mapToGlobal(m_pointer->toPoint() +
                                    QPoint(onTheLeft ? -m_readout->width() - 12 : 12, -m_readout->height() - 8)));
    }
    m_readout->setVisible(!text.isEmpty());
}

void ChartView::mouseMoveEvent(QMouseEvent* event)
{
    m_pointer = event->position();
    updateReadout();
    viewport()->update();
}

void ChartView::leaveEvent(QEvent* /*event*/)
{
    m_pointer.reset();
    updateReadout();
    viewport()->update();
}

void ChartView::drawForeground(QPainter* painter, const QRectF& /*area*/)
{
    const QRectF plot = chart()->plotArea();
    painter->setPen(mutedColor());
    painter->setFont(font());
    painter->drawText(plot, Qt::AlignCenter | Qt::TextWordWrap, m_placeholder);
    for (const QAbstractAxis* axis : chart()->axes(Qt::Horizontal)) {
        // It takes the place of a label that reaches that far.
        QRectF corner(0, 0, fontMetrics().horizontalAdvance(axis->titleText()) + 8, fontMetrics().height());
        corner.moveBottomLeft({0, std::min<double>(plot.bottom() + corner.height() + 7, height())});
        painter->fillRect(corner, palette().base());
        painter->drawText(corner, Qt::AlignCenter, axis->titleText());
    }
}

double roundTop(double highest, double before)
{
    constexpr double lowest = 0.004;
    const double top = roundedUp(std::max(highest, lowest), {1, 1.5, 2, 3, 4, 5, 6, 8});
    return highest > before || top < before * 0.6 ? top : before;
}

} // namespace orrery
