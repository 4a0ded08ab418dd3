#pragma once

#include "inspector/panels/viewport/PageColors.h"
#include "inspector/panels/viewport/Scene.h"

#include <QImage>

namespace orrery {

/// Counts the entities in each pixel, for a crowd too large to draw one by one. The more there are, the brighter.
class DensityMap {
public:
    DensityMap(const Camera& camera, double pixelRatio, QSize pixels);

    void add(QPointF position, std::uint8_t category, Emphasis emphasis);

    /// Rows that are neither plain nor selected are dimmed.
    void add(const PlacedPage& page, const PageMask& rows, const PageColors& colors, const PageMask& plain,
             const PageMask& selected);

    void paint(QImage& image);

    /// These two are known once it has been painted.
    [[nodiscard]] std::uint64_t total() const { return m_total; }
    [[nodiscard]] std::uint32_t most() const { return m_most; }

private:
    /// A count in the high bits, then the highest emphasis, then the colour of the last entity that has it.
    using Cell = std::uint32_t;

    [[nodiscard]] std::size_t cellAt(double across, double down) const;
    static void count(Cell& cell, std::uint32_t category, std::uint32_t emphasis);

    Camera m_camera;
    QSize m_pixels;
    std::vector<Cell> m_cells; // Row by row, and then one for all that are out of view.
    std::uint64_t m_total = 0;
    std::uint32_t m_most = 0;
};

} // namespace orrery
