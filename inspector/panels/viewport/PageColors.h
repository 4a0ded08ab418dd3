#pragma once

#include "inspector/panels/viewport/ColorReader.h"
#include "inspector/panels/viewport/Legend.h"
#include "inspector/panels/viewport/ValueClasses.h"

namespace orrery {

/// From 0 to 1. It rises in lightness, and can be seen on light and on dark.
QRgb rampColor(double share);

/// Colours entities by a field. Without one, those with the same components share a colour, unless a tag such as Red
/// names one. Each thread needs its own copy.
class PageColors {
public:
    PageColors(const FrozenView& world, const std::string& field, const RowSet& rows);

    void fill(PageIndex page, const PageMask& rows);
    [[nodiscard]] QRgb operator[](std::uint32_t slot) const { return m_colors[slot]; }

    /// Its own, unless the field gives it one. Among the rest, it keeps only its lightness.
    [[nodiscard]] QRgb ofSolid(std::uint32_t slot, std::optional<QRgb> own) const;

    void takeInRangeOf(const PageColors& other);
    [[nodiscard]] Legend legend() const;

private:
    struct Part {
        TypeId type = {};
        std::uint32_t key = 0;
        std::optional<std::uint8_t> named;
        const PageMask* holders = nullptr; ///< On the page being filled.
    };

    void fillWord(std::span<const Part> parts, std::uint32_t word, std::uint64_t rows);
    [[nodiscard]] std::optional<QRgb> colorByField(EntityIndex index);

    const FrozenView* m_world;
    FieldReader m_field;
    ColorReader m_asColor;
    std::optional<ValueClasses> m_classes; // Empty if the field is a colour itself.
    bool m_hasRest = false;
    std::vector<Part> m_parts;
    std::vector<QRgb> m_colors = std::vector<QRgb>(pageSize);
};

} // namespace orrery
