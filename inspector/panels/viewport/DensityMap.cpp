#include "inspector/panels/viewport/DensityMap.h"

#include "inspector/widgets/Appearance.h"

#include <cmath>

namespace orrery {
namespace {

constexpr unsigned categoryBits = 4;
constexpr unsigned lookBits = categoryBits + 2;
constexpr std::uint32_t lookMask = (1U << lookBits) - 1;
constexpr std::size_t shadeCount = 64;
static_assert(categoryCount <= 1U << categoryBits && maxEntityIndex < 1U << (32 - lookBits));

/// From a lone entity, which must still be seen, through the full colour and on towards white.
QRgb densityShade(const QColor& color, double level, Emphasis emphasis)
{
    const double strength = std::min(0.5 + (0.8 * level), 1.0);
    const double whiteness = emphasis == Emphasis::Dimmed ? 0 : std::max(level - 0.6, 0.0) * 2;
    const auto channel = [&](int value) { return static_cast<int>(std::lerp(value * strength, 255.0, whiteness)); };
    return qRgb(channel(color.red()), channel(color.green()), channel(color.blue()));
}

const auto& shadesByLook()
{
    static const auto shades = [] {
        std::array<std::array<QRgb, shadeCount>, lookMask + 1> table{};
        for (std::size_t look = 0; look < table.size(); ++look) {
            const auto emphasis = static_cast<Emphasis>(std::min<std::size_t>(look >> categoryBits, 2));
            const QColor color = markerColor(static_cast<std::uint8_t>(look % (1U << categoryBits)), emphasis);
            for (std::size_t shade = 0; shade < shadeCount; ++shade)
                table[look][shade] = densityShade(color, static_cast<double>(shade) / (shadeCount - 1), emphasis);
        }
        return table;
    }();
    return shades;
}

} // namespace

DensityMap::DensityMap(const Camera& camera, double pixelRatio, QSize pixels)
    : m_camera{camera.centre, camera.zoom * pixelRatio, camera.size * pixelRatio}, m_pixels(pixels),
      m_cells((static_cast<std::size_t>(pixels.width()) * static_cast<std::size_t>(pixels.height())) + 1)
{
}

inline std::size_t DensityMap::cellAt(double across, double down) const
{
    const QPointF at = m_camera.toScreen({across, down});
    if (at.x() < 0 || at.x() >= m_pixels.width() || at.y() < 0 || at.y() >= m_pixels.height())
        return m_cells.size() - 1;
    return static_cast<std::size_t>((static_cast<qint64>(at.y()) * m_pixels.width()) + static_cast<qint64>(at.x()));
}

inline void DensityMap::count(Cell& cell, std::uint32_t category, std::uint32_t emphasis)
{
    const std::uint32_t old = cell & lookMask;
    const std::uint32_t look = (emphasis << categoryBits) | category;
    cell += (1U << lookBits) - old + (emphasis >= old >> categoryBits ? look : old);
}

void DensityMap::add(QPointF position, std::uint8_t category, Emphasis emphasis)
{
    count(m_cells[cellAt(position.x(), position.y())], category, static_cast<std::uint32_t>(emphasis));
}

void DensityMap::add(const PlacedPage& page, const PageMask& rows, const PageColors& colors, const PageMask& plain,
                     const PageMask& selected)
{
    rows.forEachSlot([&](std::uint32_t slot) {
        const auto emphasis = std::max(std::uint32_t{plain.test(slot)}, 2 * std::uint32_t{selected.test(slot)});
        count(m_cells[cellAt(page.across[slot], page.down[slot])], colors[slot], emphasis);
    });
}

void DensityMap::paint(QImage& image)
{
    std::span<const Cell> cells = std::span(m_cells).first(m_cells.size() - 1);
    m_most = std::ranges::max(cells) >> lookBits;
    // By logarithm, or one dense spot would leave the rest dark.
    const double scale = (shadeCount - 1) / std::log(std::max(m_most, 8U));
    const auto shadeFor = [scale](std::size_t count) { return static_cast<std::uint8_t>(std::log(count) * scale); };
    std::vector<std::uint8_t> usualShades(std::min(m_most, 1024U) + 1);
    for (std::size_t count = 1; count < usualShades.size(); ++count)
        usualShades[count] = shadeFor(count);
    const auto& shades = shadesByLook();
    const auto width = static_cast<std::size_t>(m_pixels.width());
    m_total = 0;
    for (int y = 0; y < m_pixels.height(); ++y, cells = cells.subspan(width)) {
        void* line = image.scanLine(y);
        const std::span pixels(static_cast<QRgb*>(line), width);
        for (std::size_t x = 0; x < width; ++x) {
            if (const std::size_t count = cells[x] >> lookBits; count != 0) {
                pixels[x] =
                    shades[cells[x] & lookMask][count < usualShades.size() ? usualShades[count] : shadeFor(count)];
                m_total += count;
            }
        }
    }
}

} // namespace orrery
