#pragma once

#include "ecs/world/BuiltIns.h"

#include <algorithm>
#include <span>

namespace boids {

/// Where one boid was when the grid was built. Steering reads these copies, so it may write velocities in batches.
struct Sample {
    float x = 0;
    float y = 0;
    float velocityX = 0;
    float velocityY = 0;
};
ORRERY_REFLECT(Sample, x, y, velocityX, velocityY)

/// Samples sorted by square cell. Cell `c` holds those from `cellStarts[c]` up to `cellStarts[c + 1]`.
struct SpatialGrid {
    float cellSize = 1;
    std::uint32_t columns = 0;
    std::uint32_t rows = 0;
    std::vector<std::uint32_t> cellStarts;
    std::vector<Sample> samples;

    /// Covers the area from the origin; samples outside it go to the nearest cell.
    static SpatialGrid of(std::span<const Sample> unsorted, float width, float height, float cellSize);

    /// Throws unless the parts fit together, as they may not after an edit.
    void validate() const;

    /// Visits the samples in the point's cell and the eight around it.
    template <class Visit>
    void forEachNear(float x, float y, const Visit& visit) const
    {
        const std::uint32_t column = cellAlong(x, columns);
        const std::uint32_t row = cellAlong(y, rows);
        for (std::uint32_t near = std::max(row, 1U) - 1; near < std::min(row + 2, rows); ++near) {
            const std::uint32_t end = cellStarts[(near * columns) + std::min(column + 2, columns)];
            for (std::uint32_t i = cellStarts[(near * columns) + std::max(column, 1U) - 1]; i < end; ++i)
                visit(samples[i]);
        }
    }

    [[nodiscard]] std::uint32_t cellAlong(float coordinate, std::uint32_t count) const
    {
        const float cell = coordinate / cellSize;
        return cell > 0 ? static_cast<std::uint32_t>(std::min(cell, static_cast<float>(count - 1))) : 0;
    }
};
ORRERY_REFLECT(SpatialGrid, cellSize, columns, rows, cellStarts, samples)

} // namespace boids
