#include "inspector/widgets/ChartView.h"

#include "inspector/widgets/Appearance.h"

#include <QGraphicsLayout>
#include <QLabel>
#include <QValueAxis>

#include <cmath>

namespace orrery {

ChartView::ChartView() : m_readout(new QLabel(this))
{
    setFrameShape(QFrame::NoFrame);
    setMouseTracking(true);
    setMinimumSize(160, 100);
    chart()->legend()->hide(); // It would read names as markup.
    chart()->setBackgroundRoundness(0);
    chart()->setBackgroundBrush(palette().base());
    chart()->setMargins({6, 6, 6, 0});
    chart()->layout()->setContentsMargins(0, 0, 0, 0);

    m_readout->setObjectName("chartReadout");
    m_readout->setWindowFlag(Qt::ToolTip); // A window of its own, so that a small chart does not clip it.
    m_readout->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_readout->setTextFormat(Qt::PlainText);
    m_readout->setFrameShape(QFrame::Box);
    m_readout->setMargin(4);
    m_readout->hide();
}

void ChartView::setCurrentFrame(std::optional<double> frame)
{
    if (std::exchange(m_currentFrame, frame) != frame)
        viewport()->update();
}

QValueAxis* ChartView::addFrameAxis()
{
    m_frameAxis = new QValueAxis;
    m_frameAxis->setLabelFormat("%.0f");
    m_frameAxis->setTickCount(3);
    styleAxis(*m_frameAxis);
    chart()->addAxis(m_frameAxis, Qt::AlignBottom);
    return m_frameAxis;
}

void ChartView::showFrames(QValueAxis& axis, double first, double last)
{
    axis.setRange(first, first + (std::max(std::ceil((last - first) / 10), 1.0) * 10));
}

std::optional<double> ChartView::valueAt(const QValueAxis& axis, QPointF point) const
{
    const QRectF plot = chart()->plotArea();
    if (!plot.adjusted(-4, -4, 4, 4).contains(point))
        return std::nullopt;
    return std::lerp(axis.min(), axis.max(), (point.x() - plot.left()) / plot.width());
}

void ChartView::drawLineAt(QPainter& painter, const QValueAxis& axis, double value) const
{
    const QRectF plot = chart()->plotArea();
    const double x = plot.left() + (plot.width() * (value - axis.min()) / (axis.max() - axis.min()));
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
    if (m_frameAxis && m_currentFrame) {
        painter->setPen(palette().color(QPalette::Text));
        drawLineAt(*painter, *m_frameAxis, *m_currentFrame);
    }
    painter->setPen(mutedColor());
    painter->drawText(chart()->plotArea(), Qt::AlignCenter | Qt::TextWordWrap, m_placeholder);
}

void fitAxis(QValueAxis& axis, double highest)
{
    constexpr int steps = 4;
    constexpr double shortestStep = 0.001;
    const double rough = std::max(highest / steps, shortestStep);
    const double magnitude = std::pow(10, std::floor(std::log10(rough)));
    double step = magnitude;
    for (const double factor : {1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0})
        step = step < rough ? magnitude * factor : step;
    axis.setTickCount(steps + 1);
    if (axis.min() != 0 || highest > axis.max() || step * steps < axis.max() * 0.6)
        axis.setRange(0, step * steps);
}

} // namespace orrery
