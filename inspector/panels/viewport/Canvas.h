#pragma once

#include "inspector/panels/viewport/SceneLook.h"

#include <QPainter>

namespace orrery {

/// The part of a line that lies in the area. QPainter is slow or wrong with ends that lie very far out.
std::optional<QLineF> clipped(const QLineF& line, const QRectF& area);

/// Draws lines and labels at places in the world. No label covers another, or the numbers of the axes.
class Canvas {
public:
    Canvas(QPaintDevice& device, const SceneLook& look);

    [[nodiscard]] QPainter& painter() { return m_painter; }
    [[nodiscard]] const SceneLook& look() const { return m_look; }
    [[nodiscard]] QRectF area() const { return {{}, m_look.camera.size}; }
    [[nodiscard]] QRectF squareAround(QPointF at, double radius) const;

    void setPen(const QColor& color, double width = 1, Qt::PenStyle style = Qt::SolidLine);
    void line(const glm::dvec3& from, const glm::dvec3& to);
    void arrow(const glm::dvec3& from, const glm::dvec3& to);
    void arrowHead(QPointF tip, QPointF direction, double length);
    void cross(const QRectF& square);
    void box(const glm::dvec3& centre, const glm::dmat3& axes);

    /// Keeps labels away from it.
    void reserve(const QRectF& box) { m_taken.push_back(box); }
    [[nodiscard]] const std::vector<QRectF>& taken() const { return m_taken; }
    [[nodiscard]] bool isFree(const QRectF& box) const;

    /// Puts it beside the pixel, at least `gap` away, with a line to it if that is far. Returns where, unless there was
    /// no room.
    std::optional<QRectF> label(const QString& text, QPointF at, double gap, const QColor& color);

private:
    const SceneLook& m_look;
    QPainter m_painter;
    std::vector<QRectF> m_taken;
};

} // namespace orrery
