#pragma once

#include "inspector/panels/viewport/BodyReader.h"
#include "inspector/panels/viewport/ColorReader.h"
#include "inspector/panels/viewport/Legend.h"
#include "inspector/panels/viewport/Placer.h"
#include "inspector/panels/viewport/ValueClasses.h"

namespace orrery {

/// Decides the extent and the own colour of each entity: by what the user has chosen, then by what a plugin declares,
/// then by the names of its fields, and last by its scale. For one thread.
class Bodies {
public:
    Bodies(const FrozenView& world, std::span<const Layer> layers, const ViewChoice& choice, const RowSet& rows,
           Placer& placer);

    /// Those of the rows that may be more than a point, though their scale is 1.
    [[nodiscard]] RowSet candidates(const RowSet& rows) const;

    struct Found {
        Body body;
        bool isByScale = false;
        bool isSizeless = false;
    };
    [[nodiscard]] std::optional<Found> at(EntityIndex index, const glm::dmat4& place);
    [[nodiscard]] std::optional<QRgb> colorAt(EntityIndex index);

    /// Of what has been used so far.
    [[nodiscard]] Legend legend() const;

private:
    [[nodiscard]] std::optional<Found> foundAt(EntityIndex index, const glm::dmat4& place);
    [[nodiscard]] std::optional<Figure> chosenShapeAt(EntityIndex index);
    [[nodiscard]] std::optional<glm::dvec3> chosenHalfAt(EntityIndex index);
    [[nodiscard]] bool hasChildren(EntityIndex index);

    const FrozenView& m_world;
    const ViewChoice& m_choice;
    Placer& m_placer;
    std::vector<BodyReader> m_readers;
    std::vector<bool> m_areUsed;
    bool m_isScaleUsed = false;
    std::vector<ColorReader> m_colors;
    FieldReader m_shapeField;
    std::optional<ValueClasses> m_shapeClasses; // Empty if the field describes a shape itself.
    FieldReader m_sizeField;
    double m_halfOfSize = 0.5;
    std::optional<RowSet> m_parents;
};

} // namespace orrery
