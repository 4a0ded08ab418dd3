#pragma once

#include "inspector/sdk/Placement.h"

#include <QPointF>
#include <QSizeF>

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include <limits>
#include <span>

namespace orrery {

/// A box along the axes. It begins empty.
struct Bounds {
    glm::dvec3 low{std::numeric_limits<double>::infinity()};
    glm::dvec3 high{-std::numeric_limits<double>::infinity()};

    [[nodiscard]] bool empty() const { return low.x > high.x; }
    [[nodiscard]] glm::dvec3 size() const { return empty() ? glm::dvec3(0) : high - low; }
    [[nodiscard]] glm::dvec3 middle() const { return (low / 2.0) + (high / 2.0); }
    void add(const glm::dvec3& centre, const glm::dvec3& reach = glm::dvec3(0));

    friend bool operator==(const Bounds&, const Bounds&) = default;
};

bool isFinite(const glm::dvec3& point);

enum class View : std::uint8_t { AlongX, AlongY, AlongZ, Orbit };

/// Which part of the world the viewport shows. It has no perspective, so a length is the same wherever it lies.
class Camera {
public:
    glm::dvec3 centre{0};
    double zoom = 1; ///< Pixels for each unit.
    QSizeF size;

    Camera() { look(View::AlongZ, Placement::Up::MinusY); }

    void look(View view, Placement::Up up);
    void orbit(QPointF pixels);
    /// Keeps what is under `pixel` where it is.
    void zoomAround(QPointF pixel, double factor);
    void fit(std::span<const Bounds> pieces);

    [[nodiscard]] View view() const { return m_view; }
    [[nodiscard]] Placement::Up up() const { return m_up; }
    [[nodiscard]] int upAxis() const { return m_up == Placement::Up::Z ? 2 : 1; }

    /// From the world's directions to those of the screen: right, down, and towards the viewer.
    [[nodiscard]] const glm::dmat3& turn() const { return m_turn; }

    /// A pixel, and how many pixels nearer than the centre the point is.
    [[nodiscard]] glm::dvec3 toView(const glm::dvec3& point) const
    {
        return (m_turn * (point - centre) * zoom) + glm::dvec3(size.width() / 2, size.height() / 2, 0);
    }
    [[nodiscard]] QPointF toScreen(const glm::dvec3& point) const
    {
        const glm::dvec3 seen = toView(point);
        return {seen.x, seen.y};
    }

    // The move that takes a point so many pixels further.

    [[nodiscard]] glm::dvec3 acrossScreen(QPointF pixels) const;
    /// Across the screen where the ground is seen edge on.
    [[nodiscard]] glm::dvec3 alongGround(QPointF pixels) const;
    [[nodiscard]] glm::dvec3 upwards(QPointF pixels) const;

private:
    void updateTurn();

    View m_view = View::AlongZ;
    Placement::Up m_up = Placement::Up::MinusY;
    double m_yaw = 0; // In quarter turns.
    double m_pitch = 0;
    glm::dmat3 m_turn{1};
};

} // namespace orrery
