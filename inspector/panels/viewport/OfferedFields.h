#pragma once

#include "ecs/query/FieldRef.h"

#include <QFlags>
#include <QString>

namespace orrery {

/// What the viewport can make of a field.
enum class FieldUse : std::uint16_t {
    Position = 1U << 0U,
    Axis = 1U << 1U,
    Rotation = 1U << 2U,
    Size = 1U << 3U,
    Family = 1U << 4U,
    Form = 1U << 5U,
    Color = 1U << 6U,
    Label = 1U << 7U,
    Arrow = 1U << 8U,
    Line = 1U << 9U,
};

struct OfferedField {
    FieldRef field;
    QString label;    ///< With the short name of its type.
    std::string text; ///< With the full one, as a ViewChoice keeps it.
    QFlags<FieldUse> uses = {};

    static OfferedField of(const Schema& schema, const FieldRef& field);
};

/// The components that some entity holds, a game's own first.
std::vector<TypeId> heldComponents(const WorldView& world);

/// Those components and their parts. What lies in an `any` or a list is judged by a sample of the holders.
std::vector<OfferedField> offeredFields(const WorldView& world);

} // namespace orrery
