#pragma once

#include "inspector/panels/viewport/Canvas.h"
#include "inspector/panels/viewport/DensityMap.h"
#include "inspector/panels/viewport/Placer.h"
#include "inspector/panels/viewport/SolidRaster.h"

namespace orrery {

/// Draws the entities that have no extent: as shapes, as strokes or by density, as their number in view allows.
class PointPainter {
public:
    PointPainter(Canvas& canvas, const Scene& scene, Placer& placer, const SolidRaster* solids);

    /// Finds those in view. If they are too many, it paints their density into the canvas's image.
    void gather(QImage& image);
    void paint();

    /// Empty if they are too many.
    [[nodiscard]] std::optional<std::vector<EntityIndex>> inView() const;
    [[nodiscard]] std::size_t countInView() const { return m_density ? m_density->total() : m_markers.size(); }
    [[nodiscard]] Legend legend() const;

private:
    struct Marker {
        EntityIndex index = 0;
        glm::dvec3 position{0};
        QPointF pixel;
        QRgb color = 0;
        Emphasis emphasis = Emphasis::Plain;
        bool screenSpace = false;
        bool isHidden = false;
    };

    void gather(const PointPage& page, PageColors& colors, QSize pixels);
    [[nodiscard]] PageMask selectedOn(const PointPage& page) const;
    [[nodiscard]] QPointF headingOf(const Marker& marker);
    void paintStems();
    void paintShape(const Marker& marker);
    void paintStroke(const Marker& marker);

    Canvas& m_canvas;
    const SceneLook& m_look;
    const Scene& m_scene;
    Placer& m_placer;
    const SolidRaster* m_solids;
    std::vector<Marker> m_markers;
    std::optional<DensityMap> m_density;
};

} // namespace orrery
