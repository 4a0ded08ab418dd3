#pragma once

#include "inspector/panels/plots/PlotPicture.h"
#include "inspector/widgets/ChartView.h"

class QLineSeries;

namespace orrery {

/// Numbers as lines, and above them states as lanes, on the timeline's axis. Click or drag to go to a frame, and turn
/// the wheel to zoom.
class PlotChart final : public ChartView {
    Q_OBJECT

public:
    explicit PlotChart(Session& session);

    /// How many columns the next picture is to have.
    [[nodiscard]] double columns() const;
    void showPicture(std::shared_ptr<const PlotPicture> picture, const QString& placeholder);

    [[nodiscard]] const PlotPicture& picture() const { return *m_picture; }
    [[nodiscard]] QPointF pointOf(QPointF value) const;
    [[nodiscard]] QRectF laneRect(std::size_t lane) const;

Q_SIGNALS:
    void lookChanged();

protected:
    [[nodiscard]] QString readoutAt(QPointF point) const override;
    void drawForeground(QPainter* painter, const QRectF& area) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Where the wheel last zoomed in, on what, and the span that it left.
    struct Aim {
        QPointF point;
        double place = 0;
        FrameSpan span;
    };

    /// A run that has no series of its own.
    struct Scrap {
        const QList<QPointF>* points = nullptr;
        std::size_t color = 0;
    };

    void showLines();
    void fitMargins();
    [[nodiscard]] double laneHeight() const;
    /// The plot with its lanes.
    [[nodiscard]] QRectF field() const;
    /// Never too narrow to see.
    [[nodiscard]] QRectF stripe(const FrameSpan& span, const QRectF& within) const;
    [[nodiscard]] double placeAt(double x) const;
    /// A spike is narrower than anyone can aim, so one that is near wins.
    [[nodiscard]] std::uint64_t frameNear(QPointF point) const;
    [[nodiscard]] QList<QPointF> targetsFor(QPointF point) const;
    void paintLines(QPainter& painter) const;
    void paintLane(QPainter& painter, std::size_t index) const;

    Session& m_session;
    FrameAxis& m_axis;
    QValueAxis* m_frames;
    QValueAxis* m_values;
    std::vector<QLineSeries*> m_lines;
    std::vector<Scrap> m_scraps;
    std::shared_ptr<const PlotPicture> m_picture = std::make_shared<const PlotPicture>();
    std::optional<Aim> m_aim;
};

} // namespace orrery
