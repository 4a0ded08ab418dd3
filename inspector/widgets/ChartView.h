#pragma once

#include <QChartView>

class QLabel;
class QValueAxis;

namespace orrery {

/// A compact chart in the palette's colours, with a readout that follows the pointer.
class ChartView : public QChartView {
    Q_OBJECT

public:
    ChartView();

    /// Marked with a line on a chart that has a frame axis.
    void setCurrentFrame(std::optional<double> frame);

protected:
    /// Along the bottom.
    QValueAxis* addFrameAxis();
    static void showFrames(QValueAxis& axis, double first, double last);

    /// For a horizontal axis. Empty outside the plot.
    [[nodiscard]] std::optional<double> valueAt(const QValueAxis& axis, QPointF point) const;
    void drawLineAt(QPainter& painter, const QValueAxis& axis, double value) const;

    void styleAxis(QAbstractAxis& axis) const;

    /// Shown in the middle of the chart while it has nothing else.
    void setPlaceholder(const QString& text);

    /// Plain text about what lies at a point of the view; empty for nothing.
    [[nodiscard]] virtual QString readoutAt(QPointF point) const = 0;

    /// Call when the data under a resting pointer has changed.
    void updateReadout();

    [[nodiscard]] std::optional<QPointF> pointer() const { return m_pointer; }

    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void changeEvent(QEvent* event) override;
    void drawForeground(QPainter* painter, const QRectF& area) override;

private:
    QLabel* m_readout;
    QString m_placeholder;
    std::optional<QPointF> m_pointer;
    QValueAxis* m_frameAxis = nullptr;
    std::optional<double> m_currentFrame;
};

/// Makes the axis run from 0 to a round number that holds `highest`. It shrinks only once that saves much room, so
/// that live data does not make it jitter.
void fitAxis(QValueAxis& axis, double highest);

} // namespace orrery
