#pragma once

#include "inspector/panels/timeline/FramePicture.h"
#include "inspector/sdk/Session.h"
#include "inspector/widgets/ChartView.h"

namespace orrery {

/// The run as a bar for each frame, with its marks. Click or drag to go to a frame, drag with Shift to select a range,
/// and turn the wheel to zoom. The bars are painted over the chart's axes, since a bar series is far too slow.
class FrameChart final : public ChartView {
    Q_OBJECT

public:
    explicit FrameChart(Session& session);

    /// What the next picture is to be, for the session's moment.
    [[nodiscard]] FramePicture::Look nextLook();
    [[nodiscard]] const std::shared_ptr<const FramePicture>& sharedPicture() const { return m_picture; }
    void showPicture(std::shared_ptr<const FramePicture> picture);
    void showWholeRun();

    [[nodiscard]] const FramePicture& picture() const { return *m_picture; }
    [[nodiscard]] double xOf(double place) const;

Q_SIGNALS:
    void lookChanged();

    /// The user has zoomed past the frames, into the one on show.
    void frameEntered();

protected:
    [[nodiscard]] QString readoutAt(QPointF point) const override;
    void drawForeground(QPainter* painter, const QRectF& area) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Where the wheel last zoomed in, on what, and the span that it left.
    struct Aim {
        double x = 0;
        double place = 0;
        FrameSpan span;
    };

    struct Sign {
        Mark mark;
        double place = 0;
        const char* icon;
        QColor color;
        QString kind;
        const FramePicture::SettingMark* settings = nullptr; ///< They take the place of the kind and the label.
    };

    [[nodiscard]] const Timeline& timeline() const { return m_session.moment().timeline; }
    [[nodiscard]] double placeAt(double x) const;
    [[nodiscard]] std::uint64_t frameAt(double x) const;
    [[nodiscard]] double placeOf(std::uint64_t position) const;
    [[nodiscard]] std::vector<Sign> signs() const;
    [[nodiscard]] QRectF rectOf(const Sign& sign) const;

    /// A spike is narrower than anyone can aim, so one that is near wins.
    [[nodiscard]] const FramePicture::Bar* barNear(double x) const;
    void goTo(QPointF point);
    void zoomAtPointer(double x, double factor);
    void paintMarks(QPainter& painter) const;

    Session& m_session;
    FrameAxis& m_axis;
    QValueAxis* m_frames;
    QValueAxis* m_time;
    std::shared_ptr<const FramePicture> m_picture = std::make_shared<const FramePicture>();
    mutable std::map<std::uint64_t, double> m_places; // Of marks, whose moments may lie on disk.
    mutable std::uint64_t m_placesLineage = 0;
    std::optional<Aim> m_aim;
    std::optional<std::uint64_t> m_rangeStart; // While a range is being dragged out.
};

} // namespace orrery
