#pragma once

#include "inspector/sdk/Session.h"
#include "inspector/widgets/ChartView.h"

namespace orrery {

/// One frame on a lane for each thread: a thin bar for each system, and under it a bar for each batch.
/// The bars are painted over the chart's axes, because a bar series is far too slow for thousands.
class BatchChart final : public ChartView {
    Q_OBJECT

public:
    struct Bar {
        const SystemRun* run = nullptr;
        const BatchRun* batch = nullptr; ///< Null for the system's own bar.
        QColor color;

        [[nodiscard]] const TimeSpan& time() const { return batch ? batch->time : run->time; }
    };

    explicit BatchChart(Session& session);

    void followMoment();

    [[nodiscard]] const std::vector<Bar>& bars() const { return m_bars; }
    [[nodiscard]] QRectF rectOf(const Bar& bar) const;

    /// That of the batch in which a script is paused. It has no time yet, so it lies after what has run.
    [[nodiscard]] QRectF rectOfPausedBatch(std::size_t batch) const;

Q_SIGNALS:
    /// The user has zoomed in, or out beyond the whole frame.
    void frameEntered();
    void frameLeft();

protected:
    [[nodiscard]] QString readoutAt(QPointF point) const override;
    void drawForeground(QPainter* painter, const QRectF& area) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    [[nodiscard]] double xOf(Duration time) const;
    [[nodiscard]] QRectF laneRect(unsigned thread) const;
    [[nodiscard]] const Bar* barAt(QPointF point) const;
    [[nodiscard]] static QStringList linesAbout(const Bar& bar);
    void paintBar(QPainter& painter, const Bar& bar) const;
    void paintPause(QPainter& painter) const;
    void showSpan();

    Session& m_session;
    QValueAxis* m_time;
    QValueAxis* m_lanes;
    std::shared_ptr<const FrameTrace> m_trace = std::make_shared<const FrameTrace>();
    std::vector<Bar> m_bars;
    std::shared_ptr<const ScriptPause> m_pause;
    bool m_isInFrame = false;
    double m_from = 0; // The span on show, in milliseconds.
    double m_to = 1;
    bool m_zoomed = false;
};

} // namespace orrery
