#pragma once

#include "ecs/world/Snapshot.h"

#include <QColor>

namespace orrery {

/// Each wins over those before it where entities share a pixel.
enum class Emphasis : std::uint8_t { Dimmed, Plain, Selected };

QColor markerColor(std::uint8_t category, Emphasis emphasis);

/// Entities with the same components share a colour, unless a tag such as Red names one.
class PageColors {
public:
    explicit PageColors(const Snapshot& world);

    void fill(PageIndex page, const PageMask& rows);

    /// For `markerColor`.
    [[nodiscard]] std::uint8_t operator[](std::uint32_t slot) const { return m_colors[slot]; }

private:
    struct Part {
        TypeId type = {};
        std::uint32_t key = 0;
        std::optional<std::uint8_t> named;
        const PageMask* holders = nullptr; ///< On the page being filled.
    };

    void fillWord(std::span<const Part> parts, std::uint32_t word, std::uint64_t rows);

    const Snapshot& m_world;
    std::vector<Part> m_parts;
    std::array<std::uint8_t, pageSize> m_colors{};
};

} // namespace orrery
