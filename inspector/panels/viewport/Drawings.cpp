#include "inspector/panels/viewport/Drawings.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QCoreApplication>

#include <cmath>
#include <numbers>

namespace orrery {
namespace {

glm::dvec3 pointOf(const DebugShape::Point& point)
{
    return {point[0], point[1], point[2]};
}

void paintRing(Canvas& canvas, const glm::dvec3& centre, const glm::dvec3& first, const glm::dvec3& second, int sides)
{
    glm::dvec3 from = centre + first;
    for (int side = 1; side <= sides; ++side) {
        const double angle = 2 * std::numbers::pi * side / sides;
        const glm::dvec3 to = centre + (first * std::cos(angle)) + (second * std::sin(angle));
        canvas.line(std::exchange(from, to), to);
    }
}

void paintDrawnSphere(Canvas& canvas, const glm::dvec3& centre, double radius)
{
    const Camera& camera = canvas.look().camera;
    const double pixels = std::max(std::abs(radius) * camera.zoom, 1.0);
    const auto sides = static_cast<int>(std::clamp(5 * std::sqrt(pixels), 6.0, 200.0));
    paintRing(canvas, centre, camera.acrossScreen({pixels, 0}), camera.acrossScreen({0, pixels}), sides);
    if (camera.view() == View::Orbit)
        paintRing(canvas, centre, {radius, 0, 0}, glm::dmat3(radius)[3 - camera.upAxis()], sides);
}

void paintDrawing(Canvas& canvas, const DebugShape& shape, const QColor& color)
{
    const glm::dvec3 at = pointOf(shape.at);
    const glm::dvec3 extent = pointOf(shape.extent);
    switch (shape.kind) {
    case DebugShape::Kind::Line:
        canvas.line(at, extent);
        break;
    case DebugShape::Kind::Arrow:
        canvas.arrow(at, extent);
        break;
    case DebugShape::Kind::Box:
        canvas.box(at, {extent.x / 2, 0, 0, 0, extent.y / 2, 0, 0, 0, extent.z / 2});
        break;
    case DebugShape::Kind::Sphere:
        paintDrawnSphere(canvas, at, extent.x);
        break;
    case DebugShape::Kind::Text:
        canvas.label(toQt(printable(shape.text)), canvas.look().camera.toScreen(at), 2, color);
    }
}

/// A game's black or white may be the theme's background.
QColor visibleOn(const SceneTheme& theme, QRgb color)
{
    constexpr int leastContrast = 45;
    return std::abs(qGray(color) - qGray(theme.background.rgb())) < leastContrast ? mixed(color, theme.text.rgb(), 110)
                                                                                  : color;
}

bool isDrawable(const DebugShape& shape)
{
    return isFinite(pointOf(shape.at)) && isFinite(pointOf(shape.extent));
}

} // namespace

std::vector<DebugShape> drawnSoFar(const Timeline& timeline, std::size_t index, const std::stop_token& stop)
{
    std::vector<DebugShape> shapes;
    const std::uint64_t frame = timeline.factsAt(index)->frame();
    timeline.scan({.interest = Interest::inFacts(Interest::Sign::Drawing),
                   .begin = frame == 0 ? 0 : timeline.indexAtFrame(frame - 1),
                   .end = index + 1,
                   .stop = stop},
                  [&](const MomentPtr& /*earlier*/, const MomentPtr& moment) {
                      if (moment->frame() == frame)
                          shapes.insert(shapes.end(), moment->shapes.begin(), moment->shapes.end());
                      return true;
                  });
    return shapes;
}

std::optional<std::uint64_t> nearestDrawing(const Timeline& timeline, std::size_t index, Direction direction,
                                            const std::vector<std::string>& hidden, const std::stop_token& stop)
{
    const bool isForwards = direction == Direction::Forwards;
    const std::uint64_t frame = timeline.factsAt(index)->frame();
    const auto isShown = [&hidden](const DebugShape& shape) { return std::ranges::count(hidden, shape.system) == 0; };
    std::optional<std::uint64_t> found;
    timeline.scan({.interest = Interest::inFacts(Interest::Sign::Drawing),
                   .begin = isForwards ? index + 1 : 0,
                   .end = isForwards ? timeline.size() : index,
                   .direction = direction,
                   .stop = stop},
                  [&](const MomentPtr& /*earlier*/, const MomentPtr& moment) {
                      if ((isForwards || moment->frame() != frame) && std::ranges::any_of(moment->shapes, isShown))
                          found = moment->position;
                      return !found;
                  });
    return found;
}

void addToBounds(std::span<const DebugShape> shapes, Bounds& bounds)
{
    for (const DebugShape& shape : shapes) {
        if (!isDrawable(shape))
            continue;
        const glm::dvec3 extent = pointOf(shape.extent);
        const bool isBox = shape.kind == DebugShape::Kind::Box;
        bounds.add(pointOf(shape.at), glm::abs(isBox ? extent / 2.0 : glm::dvec3(0)));
        if (shape.kind == DebugShape::Kind::Sphere)
            bounds.add(pointOf(shape.at), glm::dvec3(std::abs(extent.x)));
        if (shape.kind == DebugShape::Kind::Line || shape.kind == DebugShape::Kind::Arrow)
            bounds.add(extent);
    }
}

Legend paintDrawings(Canvas& canvas, const ScheduleState& schedule)
{
    constexpr std::size_t mostSmoothShapes = 2000;
    const std::vector<DebugShape>& shapes = canvas.look().shapes;
    const bool areFew = shapes.size() <= mostSmoothShapes;
    canvas.painter().setRenderHint(QPainter::Antialiasing, areFew);
    Legend legend;
    std::map<std::string, QColor> colors;
    std::size_t leftOut = 0;
    for (const DebugShape& shape : shapes) {
        const auto [usual, isNew] = colors.try_emplace(shape.system);
        if (isNew)
            usual->second = systemColor(schedule, shape.system);
        const QColor color = shape.color ? visibleOn(canvas.look().theme, *shape.color) : usual->second;
        if (isNew)
            legend.push_back(
                {shape.system.empty()
                     ? QCoreApplication::translate("Drawings", "drawn outside the systems")
                     : QCoreApplication::translate("Drawings", "drawn by %1").arg(toQt(printable(shape.system))),
                 LegendLine::Sign::Line, color});
        canvas.setPen(color, areFew ? 1.6 : 1);
        if (isDrawable(shape))
            paintDrawing(canvas, shape, color);
        else
            ++leftOut;
    }
    if (leftOut != 0)
        legend.push_back({QCoreApplication::translate("Drawings", "Drawn at NaN or infinity: %1").arg(leftOut),
                          LegendLine::Sign::Alarm});
    return legend;
}

} // namespace orrery
