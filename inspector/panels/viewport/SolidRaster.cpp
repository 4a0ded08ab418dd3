#include "inspector/panels/viewport/SolidRaster.h"

#include "inspector/panels/viewport/SceneLook.h"

#include <glm/geometric.hpp>

#include <cmath>
#include <numbers>

namespace orrery {
namespace {

constexpr unsigned lightBits = 6;
constexpr std::uint32_t fullLight = (1U << lightBits) - 1;
constexpr int mostSides = 48;
constexpr double leastRadius = 6; // In pixels, of a solid that has no size.
static_assert(maxEntityIndex < 1U << (32 - lightBits));

/// The outline of a round shape, as a radius at each height from -1 to 1.
std::vector<glm::dvec2> profileOf(Figure shape, int sides, double capShare)
{
    if (shape == Figure::Cylinder)
        return {{0, -1}, {1, -1}, {1, 1}, {0, 1}};
    if (shape == Figure::Cone)
        return {{0, -1}, {1, -1}, {0, 1}};
    const double cap = shape == Figure::Capsule ? capShare : 1;
    const int steps = sides / 4;
    std::vector<glm::dvec2> profile;
    for (const int half : {-1, 1}) {
        for (int step = 0; step <= steps; ++step) {
            const double angle = std::numbers::pi / 2 * (step - (half < 0 ? steps : 0)) / steps;
            profile.emplace_back(std::cos(angle), (half * (1 - cap)) + (std::sin(angle) * cap));
        }
    }
    return profile;
}

/// The first pixel whose middle lies at or after the coordinate.
int pixelFrom(double coordinate, int count)
{
    const double inside = std::clamp(coordinate - 0.5, 0.0, static_cast<double>(count));
    const auto below = static_cast<int>(inside);
    return below + (inside > below ? 1 : 0);
}

} // namespace

SolidRaster::SolidRaster(const Scene& scene, const Camera& camera, double density, const std::stop_token& stop)
    : m_density(density), m_width(std::max(qRound(camera.size.width() * density), 1)),
      m_height(std::max(qRound(camera.size.height() * density), 1)),
      m_isLayered(scene.isFlat && camera.view() == View::AlongZ),
      m_pixels(static_cast<std::size_t>(m_width) * static_cast<std::size_t>(m_height))
{
    glm::dmat3 turn = camera.turn() * (camera.zoom * density);
    for (int axis = 0; axis < 3 && m_isLayered; ++axis)
        turn[axis].z = 0;
    for (const Solid& solid : scene.solids) {
        if (stop.stop_requested())
            return;
        const double growth =
            solid.isSizeless
                ? std::max(leastRadius / (camera.zoom * static_cast<double>(glm::length(solid.axes[0]))), 1.0)
                : 1;
        add(solid, camera.toView(solid.centre) * density, turn * glm::dmat3(solid.axes) * growth);
    }
}

void SolidRaster::add(const Solid& solid, const glm::dvec3& centre, const glm::dmat3& axes)
{
    constexpr double farthest = 1e30;
    const glm::dvec3 reach = glm::abs(axes[0]) + glm::abs(axes[1]) + glm::abs(axes[2]);
    const bool isInView = centre.x + reach.x >= 0 && centre.x - reach.x <= m_width && centre.y + reach.y >= 0 &&
                          centre.y - reach.y <= m_height && reach.x + reach.y + reach.z + std::abs(centre.z) < farthest;
    if (!isInView)
        return;
    m_inView.push_back(&solid);
    m_areLarge.push_back(std::min(reach.x, reach.y) > 2.5 * m_density);
    if (std::max(reach.x, reach.y) < m_density) {
        addSpeck(centre, m_density * 0.75);
    } else if (std::min(reach.x, reach.y) < m_density / 2) { // Seen edge on, it would fall between the pixels.
        addBox(centre, {glm::dvec3(std::max(reach.x, m_density / 2), 0, 0),
                        glm::dvec3(0, std::max(reach.y, m_density / 2), 0), glm::dvec3(0)});
    } else if (solid.shape == Figure::Box) {
        addBox(centre, axes);
    } else {
        const auto capShare = static_cast<double>(glm::length(solid.axes[0]) / glm::length(solid.axes[1]));
        addRound(solid.shape, centre, axes, capShare < 1 ? capShare : 1);
    }
}

void SolidRaster::addSpeck(const glm::dvec3& centre, double radius)
{
    for (int y = pixelFrom(centre.y - radius, m_height); y < pixelFrom(centre.y + radius, m_height); ++y)
        fillRow(y, centre.x - radius, centre.x + radius, centre.z, 0, tagFor(m_isLayered ? 1 : 0.85));
}

void SolidRaster::addBox(const glm::dvec3& centre, const glm::dmat3& axes)
{
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3& first = axes[(axis + 1) % 3];
        const glm::dvec3& second = axes[(axis + 2) % 3];
        const glm::dvec3 normal = glm::cross(first, second);
        const glm::dvec3 middle = centre + (glm::dot(normal, axes[axis]) * normal.z < 0 ? -axes[axis] : axes[axis]);
        fill(std::array{middle - first - second, middle + first - second, middle + first + second,
                        middle - first + second},
             normal);
    }
}

void SolidRaster::addRound(Figure shape, const glm::dvec3& centre, const glm::dmat3& axes, double capShare)
{
    const double radius = std::max(glm::length(axes[0]), glm::length(axes[2])) / m_density;
    const int sides = 4 * static_cast<int>(std::clamp(1.5 * std::sqrt(radius), 2.0, mostSides / 4.0));
    std::array<glm::dvec3, mostSides + 1> spokes{};
    for (int side = 0; side <= sides; ++side) {
        const double angle = 2 * std::numbers::pi * (side % sides) / sides;
        spokes[static_cast<std::size_t>(side)] = (axes[0] * std::cos(angle)) + (axes[2] * std::sin(angle));
    }
    const std::vector<glm::dvec2> profile = profileOf(shape, sides, capShare);
    for (std::size_t ring = 0; ring + 1 < profile.size(); ++ring) {
        const auto at = [&](std::size_t level, std::size_t side) {
            return centre + (axes[1] * profile[level].y) + (spokes[side] * profile[level].x);
        };
        for (std::size_t side = 0; std::cmp_less(side, sides); ++side) {
            const std::array corners{at(ring, side), at(ring, side + 1), at(ring + 1, side + 1), at(ring + 1, side)};
            const glm::dvec3 normal = glm::cross(corners[2] - corners[0], corners[3] - corners[1]);
            if (glm::dot(normal, corners[0] - centre) * normal.z >= 0)
                fill(corners, normal);
        }
    }
}

std::uint32_t SolidRaster::tagFor(double light) const
{
    return (static_cast<std::uint32_t>(m_inView.size()) << lightBits) | static_cast<std::uint32_t>(light * fullLight);
}

/// The corners are of a convex face, in order.
void SolidRaster::fill(std::span<const glm::dvec3> corners, const glm::dvec3& normal)
{
    if (std::abs(normal.z) < 1e-9)
        return;
    const auto [top, bottom] = std::ranges::minmax(corners, {}, [](const glm::dvec3& corner) { return corner.y; });
    const int firstRow = pixelFrom(top.y, m_height);
    const int endRow = pixelFrom(bottom.y, m_height);
    if (firstRow >= endRow)
        return;
    const glm::dvec3 towardsLight(-0.35, -0.6, 0.72);
    const double lit = glm::dot(normal, towardsLight) / std::copysign(glm::length(normal), normal.z);
    const std::uint32_t tag = tagFor(m_isLayered ? 1 : std::clamp(0.6 + (0.45 * lit), 0.38, 1.0));
    const glm::dvec2 slope = glm::dvec2(normal) / -normal.z;
    for (int y = firstRow; y < endRow; ++y) {
        const double middle = y + 0.5;
        double left = std::numeric_limits<double>::max();
        double right = -left;
        const glm::dvec3* from = &corners.back();
        for (const glm::dvec3& to : corners) {
            if ((from->y <= middle) != (to.y <= middle)) {
                const double x = from->x + ((to.x - from->x) * (middle - from->y) / (to.y - from->y));
                left = std::min(left, x);
                right = std::max(right, x);
            }
            from = &to;
        }
        fillRow(y, left, right, top.z + (slope.y * (middle - top.y)) + (slope.x * (0.5 - top.x)), slope.x, tag);
    }
}

void SolidRaster::fillRow(int y, double left, double right, double depthAtZero, double slope, std::uint32_t tag)
{
    // Of two faces in one plane the later wins, which is the smaller solid's.
    const float slack = m_isLayered ? 0 : 0.02F;
    const std::span row = std::span(m_pixels).subspan(static_cast<std::size_t>(y) * static_cast<std::size_t>(m_width));
    for (int x = pixelFrom(left, m_width), end = pixelFrom(right, m_width); x < end; ++x) {
        const auto depth = static_cast<float>(depthAtZero + (slope * x));
        if (Pixel& pixel = row[static_cast<std::size_t>(x)]; depth + slack >= pixel.depth)
            pixel = {depth, tag};
    }
}

inline std::uint32_t SolidRaster::solidAt(int x, int y) const
{
    const int row = std::clamp(y, 0, m_height - 1);
    return m_pixels[static_cast<std::size_t>((row * qint64{m_width}) + std::clamp(x, 0, m_width - 1))].tag >> lightBits;
}

QImage SolidRaster::image(const std::function<Look(const Solid&)>& lookOf) const
{
    QImage picture(m_width, m_height, QImage::Format_ARGB32_Premultiplied);
    std::vector<std::optional<Look>> looks(m_inView.size());
    const auto isNearEdge = [this](int x, int y, std::uint32_t solid, int by) {
        return solidAt(x + by, y) != solid || solidAt(x, y + by) != solid || solidAt(x - by, y) != solid ||
               solidAt(x, y - by) != solid;
    };
    auto pixel = m_pixels.begin();
    for (int y = 0; y < m_height; ++y) {
        void* line = picture.scanLine(y);
        const std::span colors(static_cast<QRgb*>(line), static_cast<std::size_t>(m_width));
        for (int x = 0; x < m_width; ++x, ++pixel) {
            QRgb& color = colors[static_cast<std::size_t>(x)];
            const std::uint32_t solid = pixel->tag >> lightBits;
            color = 0;
            if (solid == 0)
                continue;
            std::optional<Look>& known = looks[solid - 1];
            const Look& look = known ? *known : known.emplace(lookOf(*m_inView[solid - 1]));
            color = mixed(0, look.color, ((pixel->tag & fullLight) + 1) << (8 - lightBits));
            if (look.outline && isNearEdge(x, y, solid, qRound(1.5 * m_density)))
                color = *look.outline;
            else if (m_areLarge[solid - 1] && isNearEdge(x, y, solid, 1))
                color = mixed(color, 0, m_density < 2 ? 50 : 80);
        }
    }
    return picture;
}

const SolidRaster::Pixel* SolidRaster::pixelAt(double x, double y) const
{
    const glm::dvec2 at = glm::dvec2(x, y) * m_density;
    if (at.x >= 0 && at.x < m_width && at.y >= 0 && at.y < m_height)
        return &m_pixels[static_cast<std::size_t>((static_cast<qint64>(at.y) * m_width) + static_cast<qint64>(at.x))];
    return nullptr;
}

const Solid* SolidRaster::at(QPointF pixel, int reach) const
{
    const Solid* nearest = nullptr;
    int least = (reach * reach) + 1;
    for (int down = -reach; down <= reach; ++down) {
        for (int across = -reach; across <= reach; ++across) {
            const Pixel* found = pixelAt(pixel.x() + across, pixel.y() + down);
            if (const int distance = (across * across) + (down * down); found && found->tag != 0 && distance < least) {
                least = distance;
                nearest = m_inView[(found->tag >> lightBits) - 1];
            }
        }
    }
    return nearest;
}

bool SolidRaster::hides(const PointPage& page, std::uint32_t slot, const glm::dvec3& seen) const
{
    constexpr double markerRadius = 4;
    const Pixel* pixel = m_isLayered || page.highlighted.test(slot) ? nullptr : pixelAt(seen.x, seen.y);
    return page.hidden.test(slot) || (pixel && (static_cast<double>(pixel->depth) / m_density) - markerRadius > seen.z);
}

} // namespace orrery
