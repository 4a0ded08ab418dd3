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

protected:
    QValueAxis* addAxis(Qt::Alignment side, const QString& title);

    /// Gives the axis that range, and ticks at round numbers. Labels are in `unit`, and never closer than `finest`.
    void showRange(QValueAxis& axis, double from, double to, double finest = 0, const QString& unit = {}) const;

    /// The same for milliseconds, in the unit that suits them.
    void showTimes(QValueAxis& axis, double from, double to) const;

    /// The same for values, with room around them.
    void showValues(QValueAxis& axis, double low, double high) const;

    /// For a horizontal axis. Empty outside the plot.
    [[nodiscard]] std::optional<double> valueAt(const QValueAxis& axis, QPointF point) const;
    [[nodiscard]] double xOfValue(const QValueAxis& axis, double value) const;
    void drawLineAt(QPainter& painter, const QValueAxis& axis, double value) const;

    /// Shown in the middle of the chart while it has nothing else.
    void setPlaceholder(const QString& text);

    /// Plain text about what lies at a point of the view; empty for nothing.
    [[nodiscard]] virtual QString readoutAt(QPointF point) const = 0;

    /// Call when the data under a resting pointer has changed.
    void updateReadout();

    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void changeEvent(QEvent* event) override;
    void drawForeground(QPainter* painter, const QRectF& area) override;

private:
    void styleAxis(QAbstractAxis& axis) const;

    QLabel* m_readout;
    QString m_placeholder;
    std::optional<QPointF> m_pointer;
};

/// A round number that holds `highest`. It stays at `before` unless that is too low or wastes much room, so that live
/// data does not make an axis jitter.
double roundTop(double highest, double before);

} // namespace orrery
