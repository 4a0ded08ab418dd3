#pragma once

#include "inspector/panels/viewport/FieldReader.h"

#include <QColor>

namespace orrery {

/// Finds a colour in a field by the names in it: `Rgb{r, g, b}`, `Material{base_color: Srgba(…)}`.
class ColorReader {
public:
    ColorReader(FieldReader field, bool isLinear);

    /// For the components of a world whose names suggest a colour.
    static std::vector<ColorReader> guess(const FrozenView& world);

    [[nodiscard]] std::optional<QRgb> at(EntityIndex index);
    [[nodiscard]] const FieldReader& field() const { return m_field; }

    struct Channels {
        std::array<Ref, 3> numbers = {};
        bool isLinear = false;
        bool isHsl = false;
    };

private:
    FieldReader m_field;
    std::string m_words;
    bool m_isLinear;
    Ref m_whole; // The value that the channels are of, if they serve others too.
    std::optional<Channels> m_channels;
};

} // namespace orrery
