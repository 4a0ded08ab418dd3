#include "inspector/panels/viewport/DensityMap.h"

#include "ecs/base/Vectors.h"

#include <cmath>

namespace orrery {
namespace {

constexpr unsigned colorBits = 24;
constexpr std::uint32_t colorMask = (1U << colorBits) - 1;

} // namespace

DensityMap::DensityMap(const Camera& camera, double pixelRatio, QSize pixels)
    : m_centre(camera.centre), m_across(glm::dvec3(camera.zoom * pixelRatio, 0, 0) * camera.turn()),
      m_down(glm::dvec3(0, camera.zoom * pixelRatio, 0) * camera.turn()),
      m_middle(camera.size.width() * pixelRatio / 2, camera.size.height() * pixelRatio / 2), m_pixels(pixels),
      m_cells((static_cast<std::size_t>(pixels.width()) * static_cast<std::size_t>(pixels.height())) + 1)
{
}

inline std::size_t DensityMap::cellAt(double x, double y, double z) const
{
    const auto along = [&](const glm::dvec3& axis) {
        return ((x - m_centre.x) * axis.x) + ((y - m_centre.y) * axis.y) + ((z - m_centre.z) * axis.z);
    };
    const double across = along(m_across) + m_middle.x();
    const double down = along(m_down) + m_middle.y();
    if (across >= 0 && across < m_pixels.width() && down >= 0 && down < m_pixels.height())
        return static_cast<std::size_t>((static_cast<qint64>(down) * m_pixels.width()) + static_cast<qint64>(across));
    return m_cells.size() - 1;
}

inline void DensityMap::count(Cell& cell, QRgb color, std::uint32_t emphasis)
{
    ++cell.count;
    cell.look = emphasis >= cell.look >> colorBits ? (emphasis << colorBits) | (color & colorMask) : cell.look;
}

void DensityMap::add(const glm::dvec3& position, QRgb color, Emphasis emphasis)
{
    count(m_cells[cellAt(position.x, position.y, position.z)], color, static_cast<std::uint32_t>(emphasis));
}

void DensityMap::add(const PointPage& page, const PageMask& rows, const PageColors& colors, const PageMask& plain,
                     const PageMask& selected)
{
    detail::vectorised([&] {
        rows.forEachSlot([&](std::uint32_t slot) {
            const auto emphasis = std::max(std::uint32_t{plain.test(slot)}, 2 * std::uint32_t{selected.test(slot)});
            count(m_cells[cellAt(page.axes[0][slot], page.axes[1][slot], page.axes[2][slot])], colors[slot], emphasis);
        });
    });
}

void DensityMap::paint(QImage& image, const SceneTheme& theme)
{
    std::span<const Cell> cells = std::span(m_cells).first(m_cells.size() - 1);
    m_most = std::ranges::max(cells, {}, &Cell::count).count;
    // By logarithm, or one dense spot would leave the rest faint.
    const double scale = 256 / std::log(std::max(m_most, 8U));
    const auto levelFor = [scale](std::size_t count) { return static_cast<std::uint32_t>(std::log(count) * scale); };
    std::vector<std::uint32_t> usualLevels(std::min(m_most, 1024U) + 1);
    for (std::size_t count = 1; count < usualLevels.size(); ++count)
        usualLevels[count] = levelFor(count);
    const QRgb background = theme.background.rgb();
    const QRgb extreme = theme.selection.rgb();
    // From a lone entity, which must still be seen, through the full colour and on towards white or black.
    const auto shadeOf = [&](const Cell& cell) {
        constexpr std::uint32_t fullAt = 156;
        const std::uint32_t level = cell.count < usualLevels.size() ? usualLevels[cell.count] : levelFor(cell.count);
        const auto emphasis = static_cast<Emphasis>(cell.look >> colorBits);
        const QRgb color = emphasis == Emphasis::Plain ? cell.look : theme.shade(cell.look, emphasis);
        if (level < fullAt)
            return mixed(color, background, (fullAt - level) * 2 / 3);
        return mixed(color, extreme, emphasis == Emphasis::Dimmed ? 0 : (level - fullAt) * 2);
    };
    const auto width = static_cast<std::size_t>(m_pixels.width());
    m_total = 0;
    for (int y = 0; y < m_pixels.height(); ++y, cells = cells.subspan(width)) {
        void* line = image.scanLine(y);
        const std::span pixels(static_cast<QRgb*>(line), width);
        for (std::size_t x = 0; x < width; ++x) {
            if (cells[x].count != 0) {
                pixels[x] = shadeOf(cells[x]);
                m_total += cells[x].count;
            }
        }
    }
}

} // namespace orrery
