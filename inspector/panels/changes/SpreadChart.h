#pragma once

#include "inspector/analysis/desync/Divergence.h"
#include "inspector/widgets/ChartView.h"

class QLineSeries;

namespace orrery {

/// How many entities and fields differ between two runs, frame by frame.
class SpreadChart final : public ChartView {
    Q_OBJECT

public:
    SpreadChart();

    /// Frames are as the run `side` counts them.
    void showRuns(std::shared_ptr<const RunComparison> runs, std::size_t side);
    void setCurrentFrame(std::int64_t frame);

Q_SIGNALS:
    void placePicked(const orrery::RunPlace& place);

protected:
    [[nodiscard]] QString readoutAt(QPointF point) const override;
    void mousePressEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void drawForeground(QPainter* painter, const QRectF& area) override;

private:
    void plot();
    [[nodiscard]] double xOf(std::int64_t frame) const;
    [[nodiscard]] const Spread* spreadAt(QPointF point) const;

    QValueAxis* m_frames;
    QValueAxis* m_counts;
    QLineSeries* m_fields;
    QLineSeries* m_entities;
    std::shared_ptr<const RunComparison> m_runs;
    std::size_t m_side = 0;
    std::int64_t m_currentFrame = 0;
};

} // namespace orrery
