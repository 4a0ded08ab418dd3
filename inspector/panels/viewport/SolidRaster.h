#pragma once

#include "inspector/panels/viewport/Scene.h"

#include <QImage>

namespace orrery {

/// Which solid is nearest at each pixel, worked out without a GPU. It serves both the picture and picking.
class SolidRaster {
public:
    /// `density` is its pixels for each of the camera's.
    SolidRaster(const Scene& scene, const Camera& camera, double density, const std::stop_token& stop);

    struct Look {
        QRgb color = 0;
        std::optional<QRgb> outline = {};
    };
    /// Clear where there is none. It asks for the look of each solid that can be seen, once.
    [[nodiscard]] QImage image(const std::function<Look(const Solid&)>& lookOf) const;

    /// Null for none. If none is at that pixel, the nearest within reach.
    [[nodiscard]] const Solid* at(QPointF pixel, int reach = 0) const;
    /// Whether solids lie in front of a point or stand for it, unless it is highlighted. `seen` is from its page.
    [[nodiscard]] bool hides(const PointPage& page, std::uint32_t slot, const glm::dvec3& seen) const;

    /// Those that lie in the picture, though others may hide them.
    [[nodiscard]] const std::vector<const Solid*>& inView() const { return m_inView; }

private:
    struct Pixel {
        float depth = -std::numeric_limits<float>::infinity();
        std::uint32_t tag = 0; ///< The solid's place among those in view, from 1, above how brightly it is lit.
    };

    void add(const Solid& solid, const glm::dvec3& centre, const glm::dmat3& axes);
    void addBox(const glm::dvec3& centre, const glm::dmat3& axes);
    void addRound(Figure shape, const glm::dvec3& centre, const glm::dmat3& axes, double capShare);
    void addSpeck(const glm::dvec3& centre, double radius);
    void fill(std::span<const glm::dvec3> corners, const glm::dvec3& normal);
    void fillRow(int y, double left, double right, double depthAtZero, double slope, std::uint32_t tag);
    [[nodiscard]] std::uint32_t tagFor(double light) const;
    [[nodiscard]] const Pixel* pixelAt(double x, double y) const;
    [[nodiscard]] std::uint32_t solidAt(int x, int y) const;

    double m_density;
    int m_width;
    int m_height;
    bool m_isLayered; // A flat game, seen from the front.
    std::vector<Pixel> m_pixels;
    std::vector<const Solid*> m_inView;
    std::vector<bool> m_areLarge; // Enough for an edge.
};

} // namespace orrery
