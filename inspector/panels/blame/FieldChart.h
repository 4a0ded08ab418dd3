#pragma once

#include "inspector/widgets/ChartView.h"

#include <span>

class QLineSeries;

namespace orrery {

/// The values of one number over frames.
class FieldChart final : public ChartView {
    Q_OBJECT

public:
    struct Sample {
        double frame = 0;
        double value = 0; ///< NaN and infinity are marked rather than plotted.
        std::uint64_t position = 0;
        QString readout;
    };

    FieldChart();

    /// Of a long history, keeps each short stretch's lowest, highest and first non-finite sample, which is all that
    /// shows.
    static std::vector<std::size_t> worthPlotting(std::span<const double> values);

    void setLineColor(const QColor& color);
    void setCurrentFrame(double frame);
    void setSamples(std::vector<Sample> samples, double firstFrame, double lastFrame);

Q_SIGNALS:
    void positionPicked(quint64 position);

protected:
    [[nodiscard]] QString readoutAt(QPointF point) const override;
    void mousePressEvent(QMouseEvent* event) override;
    void drawForeground(QPainter* painter, const QRectF& area) override;

private:
    [[nodiscard]] const Sample* sampleNearest(QPointF point) const;

    QValueAxis* m_frames;
    QValueAxis* m_values;
    QLineSeries* m_line;
    std::vector<Sample> m_samples;
    double m_currentFrame = 0;
};

} // namespace orrery
