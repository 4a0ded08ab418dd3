#include "inspector/panels/viewport/Camera.h"

#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace orrery {
namespace {

constexpr double leastZoom = 1e-9;
constexpr double mostZoom = 1e9;
constexpr double leastSlant = 0.08; // Any less, and a pixel would stand for too long a way.

/// Exact for whole quarters, so that a drag in a view along an axis leaves the third number alone.
std::pair<double, double> sineAndCosine(double quarters)
{
    const double angle = quarters * std::numbers::pi / 2;
    if (quarters == std::round(quarters))
        return {std::round(std::sin(angle)), std::round(std::cos(angle))};
    return {std::sin(angle), std::cos(angle)};
}

} // namespace

void Bounds::add(const glm::dvec3& centre, const glm::dvec3& reach)
{
    for (int axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], centre[axis] - reach[axis]);
        high[axis] = std::max(high[axis], centre[axis] + reach[axis]);
    }
}

bool isFinite(const glm::dvec3& point)
{
    return std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z);
}

void Camera::look(View view, Placement::Up up)
{
    m_view = view;
    m_up = up;
    m_yaw = view == View::AlongX ? 1 : 0;
    m_pitch = static_cast<int>(view) == upAxis() ? 1 : 0;
    if (view == View::Orbit) {
        m_yaw = 0.36;
        m_pitch = 0.38;
    }
    updateTurn();
}

void Camera::orbit(QPointF pixels)
{
    constexpr double pixelsForAQuarter = 200;
    m_view = View::Orbit;
    m_yaw -= pixels.x() / pixelsForAQuarter;
    m_pitch = std::clamp(m_pitch + (pixels.y() / pixelsForAQuarter), -1.0, 1.0);
    updateTurn();
}

void Camera::updateTurn()
{
    const glm::dvec3 east(1, 0, 0);
    glm::dvec3 sky(0, 0, 0);
    sky[upAxis()] = m_up == Placement::Up::MinusY ? -1 : 1;
    const glm::dvec3 south = m_up == Placement::Up::Z ? glm::dvec3(0, -1, 0) : glm::dvec3(0, 0, 1);
    const auto [yawSine, yawCosine] = sineAndCosine(m_yaw);
    const auto [pitchSine, pitchCosine] = sineAndCosine(m_pitch);
    const glm::dvec3 level = (south * yawCosine) + (east * yawSine);
    m_turn =
        glm::transpose(glm::dmat3((east * yawCosine) - (south * yawSine), (level * pitchSine) - (sky * pitchCosine),
                                  (level * pitchCosine) + (sky * pitchSine)));
}

void Camera::zoomAround(QPointF pixel, double factor)
{
    const QPointF fromMiddle = pixel - QPointF(size.width() / 2, size.height() / 2);
    centre += acrossScreen(fromMiddle);
    zoom = std::clamp(zoom * factor, leastZoom, mostZoom);
    centre -= acrossScreen(fromMiddle);
}

void Camera::fit(std::span<const Bounds> pieces)
{
    constexpr double share = 0.88;
    Bounds seen;
    for (const Bounds& piece : pieces) {
        glm::dvec3 reach(0);
        for (int axis = 0; axis < 3; ++axis)
            reach += glm::abs(m_turn[axis]) * (piece.size()[axis] / 2);
        if (!piece.empty())
            seen.add(m_turn * piece.middle(), reach);
    }
    centre = isFinite(seen.middle() * m_turn) ? seen.middle() * m_turn : glm::dvec3(0);
    const double fitting = share * std::min(size.width() / seen.size().x, size.height() / seen.size().y);
    zoom = std::isfinite(fitting) ? std::clamp(fitting, leastZoom, mostZoom) : 1;
}

glm::dvec3 Camera::acrossScreen(QPointF pixels) const
{
    return glm::dvec3(pixels.x(), pixels.y(), 0) * m_turn / zoom;
}

glm::dvec3 Camera::alongGround(QPointF pixels) const
{
    const glm::dvec3 towardsViewer = glm::dvec3(0, 0, 1) * m_turn;
    glm::dvec3 move = acrossScreen(pixels);
    if (std::abs(towardsViewer[upAxis()]) >= leastSlant) {
        move -= towardsViewer * (move[upAxis()] / towardsViewer[upAxis()]);
        move[upAxis()] = 0;
    }
    return move;
}

glm::dvec3 Camera::upwards(QPointF pixels) const
{
    glm::dvec3 move(0);
    if (const double slant = m_turn[upAxis()].y; std::abs(slant) >= leastSlant)
        move[upAxis()] = pixels.y() / zoom / slant;
    return move;
}

} // namespace orrery
