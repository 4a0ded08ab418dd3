#include "inspector/panels/viewport/Canvas.h"

#include <cmath>

namespace orrery {

std::optional<QLineF> clipped(const QLineF& line, const QRectF& area)
{
    double from = 0;
    double to = 1;
    for (const auto& [pace, room] : {std::pair(-line.dx(), line.x1() - area.left()),
                                     {line.dx(), area.right() - line.x1()},
                                     {-line.dy(), line.y1() - area.top()},
                                     {line.dy(), area.bottom() - line.y1()}}) {
        if (!std::isfinite(pace + room) || (pace == 0 && room < 0))
            return std::nullopt;
        if (pace < 0)
            from = std::max(from, room / pace);
        else if (pace > 0)
            to = std::min(to, room / pace);
    }
    return from <= to ? std::optional(QLineF(line.pointAt(from), line.pointAt(to))) : std::nullopt;
}

Canvas::Canvas(QPaintDevice& device, const SceneLook& look) : m_look(look), m_painter(&device), m_taken{look.covered}
{
    m_painter.setFont(look.font);
}

QRectF Canvas::squareAround(QPointF at, double radius) const
{
    const QPointF corner = QPointF(radius, radius) * m_look.scale;
    return {at - corner, at + corner};
}

void Canvas::setPen(const QColor& color, double width, Qt::PenStyle style)
{
    m_painter.setPen(QPen(color, width * m_look.scale, style));
    m_painter.setBrush(Qt::NoBrush);
}

void Canvas::line(const glm::dvec3& from, const glm::dvec3& to)
{
    if (const auto seen = clipped({m_look.camera.toScreen(from), m_look.camera.toScreen(to)}, area()))
        m_painter.drawLine(*seen);
}

void Canvas::arrow(const glm::dvec3& from, const glm::dvec3& to)
{
    line(from, to);
    const QLineF seen(m_look.camera.toScreen(from), m_look.camera.toScreen(to));
    if (area().contains(seen.p2()) && seen.length() > 2 && std::isfinite(seen.length()))
        arrowHead(seen.p2(), seen.p2() - seen.p1(), std::min(7 * m_look.scale, seen.length() / 2));
}

void Canvas::arrowHead(QPointF tip, QPointF direction, double length)
{
    const QPointF back = direction * (-length / std::hypot(direction.x(), direction.y()));
    const QPointF aside(-back.y() * 0.4, back.x() * 0.4);
    m_painter.setBrush(m_painter.pen().color());
    m_painter.drawPolygon(QPolygonF({tip, tip + back + aside, tip + back - aside}));
    m_painter.setBrush(Qt::NoBrush);
}

void Canvas::cross(const QRectF& square)
{
    m_painter.drawLines({QLineF(square.topLeft(), square.bottomRight()), {square.topRight(), square.bottomLeft()}});
}

void Canvas::box(const glm::dvec3& centre, const glm::dmat3& axes)
{
    for (int axis = 0; axis < 3; ++axis) {
        for (const glm::dvec2 side : {glm::dvec2(1, 1), {1, -1}, {-1, 1}, {-1, -1}}) {
            const glm::dvec3 middle = centre + (axes[(axis + 1) % 3] * side.x) + (axes[(axis + 2) % 3] * side.y);
            line(middle - axes[axis], middle + axes[axis]);
        }
    }
}

bool Canvas::isFree(const QRectF& box) const
{
    return area().contains(box) &&
           std::ranges::none_of(m_taken, [&box](const QRectF& taken) { return taken.intersects(box); });
}

std::optional<QRectF> Canvas::label(const QString& text, QPointF at, double gap, const QColor& color)
{
    constexpr int mostRows = 3;
    if (text.isEmpty() || !area().contains(at))
        return std::nullopt;
    const QFontMetricsF metrics(m_painter.font());
    const QString shown = metrics.elidedText(text, Qt::ElideRight, std::min(area().width() / 2, 20 * metrics.height()));
    QRectF box(0, 0, metrics.horizontalAdvance(shown) + 6, metrics.height());
    const double aside = (box.width() / 2) + (gap * m_look.scale);
    for (int row = 0; row < 2 * mostRows; ++row) {
        const double up = (gap * m_look.scale) + ((box.height() + 1) * (0.5 + (row % mostRows)));
        for (const double across : {0.0, aside, -aside}) {
            box.moveCenter(at + QPointF(across, row < mostRows ? -up : up));
            if (!isFree(box))
                continue;
            reserve(box);
            if (across != 0 || row % mostRows != 0) {
                setPen(color, 0.7);
                m_painter.drawLine(at, QPointF(std::clamp(at.x(), box.left(), box.right()),
                                               std::clamp(at.y(), box.top(), box.bottom())));
            }
            QColor behind = m_look.theme.background;
            behind.setAlpha(190);
            m_painter.fillRect(box, behind);
            m_painter.setPen(color);
            m_painter.drawText(box, Qt::AlignCenter, shown);
            return box;
        }
    }
    return std::nullopt;
}

} // namespace orrery
