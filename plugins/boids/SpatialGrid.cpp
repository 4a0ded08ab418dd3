#include "plugins/boids/SpatialGrid.h"

#include "ecs/base/Error.h"

#include <cmath>
#include <numeric>

namespace boids {
namespace {
constexpr std::uint32_t mostCellsAlong = 2000;
} // namespace

SpatialGrid SpatialGrid::of(std::span<const Sample> unsorted, float width, float height, float cellSize)
{
    const auto cellsOver = [cellSize](float length) {
        const float cells = std::ceil(length / cellSize);
        if (std::isnan(cells) || cellSize <= 0 || cells < 1 || cells > mostCellsAlong)
            throw orrery::Error(
                "Flocking's width and height must each be from 1 to 2000 times its sight, and positive.");
        return static_cast<std::uint32_t>(cells);
    };
    SpatialGrid grid{cellSize, cellsOver(width), cellsOver(height), {}, std::vector<Sample>(unsorted.size())};
    const auto cellOf = [&grid](const Sample& sample) {
        return (grid.cellAlong(sample.y, grid.rows) * grid.columns) + grid.cellAlong(sample.x, grid.columns);
    };
    grid.cellStarts.resize((std::size_t{grid.columns} * grid.rows) + 1);
    for (const Sample& sample : unsorted)
        ++grid.cellStarts[cellOf(sample) + 1];
    std::partial_sum(grid.cellStarts.begin(), grid.cellStarts.end(), grid.cellStarts.begin());
    std::vector<std::uint32_t> next = grid.cellStarts;
    for (const Sample& sample : unsorted)
        grid.samples[next[cellOf(sample)]++] = sample;
    return grid;
}

void SpatialGrid::validate() const
{
    if (std::min(columns, rows) == 0 || std::max(columns, rows) > mostCellsAlong ||
        cellStarts.size() != (std::size_t{columns} * rows) + 1 || std::ranges::max(cellStarts) > samples.size())
        throw orrery::Error("The SpatialGrid is not built; BuildGrid must be enabled, and run first.");
}

} // namespace boids
