#pragma once

#include "inspector/panels/viewport/FieldReader.h"
#include "inspector/panels/viewport/ViewChoice.h"

namespace orrery {

/// The extent of an entity, in its own space. Round shapes stand along y.
struct Body {
    Figure shape = Figure::Box;
    glm::dvec3 half{0.5};
    glm::dvec3 centre{0};
    bool isDeep = false; ///< Only a game in three dimensions has such.
};

/// Makes a body of a field by the names in it: `Box{width, height, depth}`, `Aabb{min, max}`, `Ball(2)`, `radius`.
class BodyReader {
public:
    BodyReader(FieldReader field, bool isGuessed);

    /// For the components of a world whose names suggest an extent, the likeliest first.
    static std::vector<BodyReader> guess(const FrozenView& world);

    [[nodiscard]] std::optional<Body> at(EntityIndex index);
    [[nodiscard]] const FieldReader& field() const { return m_field; }
    [[nodiscard]] bool isGuessed() const { return m_isGuessed; }

    /// The numbers of a value, by what they measure.
    struct Measures {
        enum Role : std::uint8_t { Size, Half, Bare, Low, High, Centre, Radius, Side, RoleCount };
        enum class Form : std::uint8_t { Unknown, Box, Upright, Ground, Disc, Ball, Cylinder, Capsule, Cone };

        std::array<std::array<Ref, 3>, RoleCount> numbers = {};
        Form form = Form::Unknown;
        bool isByValue = false; ///< A value has named the form, so the next one may name another.
    };

private:
    FieldReader m_field;
    std::string m_words;
    bool m_isGuessed;
    bool m_isModel;
    Ref m_whole; // The value that the measures are of, if they serve others too.
    Measures m_measures;
};

} // namespace orrery
