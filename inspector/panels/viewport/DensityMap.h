#pragma once

#include "inspector/panels/viewport/Scene.h"
#include "inspector/panels/viewport/SceneLook.h"

#include <QImage>

namespace orrery {

/// Counts the entities in each pixel, for a crowd too large to draw one by one. The more there are, the more the pixel
/// stands out.
class DensityMap {
public:
    DensityMap(const Camera& camera, double pixelRatio, QSize pixels);

    void add(const glm::dvec3& position, QRgb color, Emphasis emphasis);

    /// Rows that are neither plain nor selected are dimmed.
    void add(const PointPage& page, const PageMask& rows, const PageColors& colors, const PageMask& plain,
             const PageMask& selected);

    void paint(QImage& image, const SceneTheme& theme);

    /// These two are known once it has been painted.
    [[nodiscard]] std::uint64_t total() const { return m_total; }
    [[nodiscard]] std::uint32_t most() const { return m_most; }

private:
    struct Cell {
        std::uint32_t count = 0;
        std::uint32_t look = 0; ///< The highest emphasis, above the colour of the last entity that has it.
    };

    [[nodiscard]] std::size_t cellAt(double x, double y, double z) const;
    static void count(Cell& cell, QRgb color, std::uint32_t emphasis);

    glm::dvec3 m_centre;
    glm::dvec3 m_across; // Pixels for each unit along the world's axes.
    glm::dvec3 m_down;
    QPointF m_middle;
    QSize m_pixels;
    std::vector<Cell> m_cells; // Row by row, and then one for all that are out of view.
    std::uint64_t m_total = 0;
    std::uint32_t m_most = 0;
};

} // namespace orrery
