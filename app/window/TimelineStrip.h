#pragma once

#include "inspector/sdk/Session.h"

#include <QWidget>

namespace orrery {

/// The whole history as a strip to scrub along. It is paler where it has been thinned.
class TimelineStrip final : public QWidget {
    Q_OBJECT

public:
    explicit TimelineStrip(Session& session);

    /// Where a moment is drawn.
    [[nodiscard]] double xOf(std::uint64_t position) const;

    [[nodiscard]] QSize sizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] const Timeline& timeline() const { return m_session.moment().timeline; }
    [[nodiscard]] QRectF band() const;
    [[nodiscard]] double pixelsPerMoment() const;
    [[nodiscard]] double positionAt(double x) const;
    [[nodiscard]] request::Seek targetAt(double x) const;
    void paintBand(QPainter& painter) const;
    void paintFrameNumbers(QPainter& painter) const;
    void paintMarks(QPainter& painter) const;

    Session& m_session;
};

/// "every moment", "frame ends" or "every 4 frames", for a stride as `Timeline::strideAt` gives it.
QString resolutionText(std::uint64_t stride);

} // namespace orrery
