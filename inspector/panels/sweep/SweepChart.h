#pragma once

#include "inspector/analysis/sweep/SweepReport.h"
#include "inspector/widgets/ChartView.h"

namespace orrery {

/// Time by batch size, with a line for each thread count; or by thread count, for a system that is not split.
class SweepChart final : public ChartView {
    Q_OBJECT

public:
    SweepChart();

    /// The report may be null. `current` is one of its points, or null.
    void showReport(std::shared_ptr<const SweepReport> report, const SweepPoint* current);
    /// By its position among the points, or -1 for none.
    void setChosen(int position);

    /// For one that has times.
    [[nodiscard]] QPointF placeOf(const SweepPoint& point) const;

Q_SIGNALS:
    void pointClicked(int position);

protected:
    [[nodiscard]] QString readoutAt(QPointF point) const override;
    void drawForeground(QPainter* painter, const QRectF& area) override;
    void mousePressEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitAxes();
    [[nodiscard]] std::size_t columnCount() const;
    [[nodiscard]] double yOf(double milliseconds) const;
    [[nodiscard]] const SweepPoint* pointNear(QPointF place) const;
    void paintLabels(QPainter& painter) const;
    void paintLegend(QPainter& painter) const;
    void paintLine(QPainter& painter, std::size_t line) const;
    void paintRing(QPainter& painter, QPointF centre) const;

    QValueAxis* m_columns;
    QValueAxis* m_time;
    std::shared_ptr<const SweepReport> m_report;
    const SweepPoint* m_current = nullptr;
    int m_chosen = -1;
    double m_top = 1; // In milliseconds.
};

} // namespace orrery
