#pragma once

#include "ecs/reflect/Type.h"

#include <algorithm>

namespace orrery {

/// Whether a value of the type can have a float anywhere in it, and so a NaN.
inline bool mayHoldReals(const Type& type)
{
    return type.isReal() || type.kind == Kind::Any || (type.isSequence() && mayHoldReals(*type.element)) ||
           std::ranges::any_of(type.fields, [](const Field& field) { return mayHoldReals(*field.type); });
}

} // namespace orrery
