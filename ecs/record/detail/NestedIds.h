#pragma once

#include "ecs/reflect/Ref.h"

namespace orrery::detail {

/// Turns another engine's entity ids into references, wherever they lie in a reflected value.
struct NestedIds {
    TypePtr idType; ///< A part is an id if it has this very type, and not merely one like it.
    Entity (*read)(const void* id) = nullptr;

    /// The type with an `entity` for each id, or the same type if it holds none.
    [[nodiscard]] TypePtr recordedType(const TypePtr& type) const;

    /// Overwrites a value of the recorded type.
    void convert(const Ref& source, const Type& recorded, void* target) const;
};

} // namespace orrery::detail
