#pragma once

#include "inspector/panels/timeline/MatchMap.h"

#include <QWidget>

namespace orrery {

class FrameChart;
class MatchFinder;

/// A strip above the frames, on their axis, that marks where the query has matches. A click goes to a stretch's start.
class MatchLane final : public QWidget {
    Q_OBJECT

public:
    /// It must be placed as wide as the chart.
    MatchLane(MatchFinder& finder, const FrameChart& chart);

    [[nodiscard]] QSize sizeHint() const override;

    /// The tooltip, as plain text.
    [[nodiscard]] QString textAt(double x) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] QRectF track() const;
    /// However short the span, it can be seen.
    [[nodiscard]] QRectF rectOf(const FrameSpan& span) const;
    [[nodiscard]] FrameSpan untilLatest(double from) const;
    /// The stretch or gap nearest to that x, if any is within reach of the pointer.
    template <class Item>
    [[nodiscard]] const Item* itemNear(const std::vector<Item>& items, double x) const;
    template <class Item>
    void paintItems(QPainter& painter, const std::vector<Item>& items, const QColor& color, Qt::BrushStyle style) const;
    void paintSpan(QPainter& painter, const FrameSpan& span, const QColor& color, Qt::BrushStyle style) const;

    MatchFinder& m_finder;
    const FrameChart& m_chart;
};

} // namespace orrery
