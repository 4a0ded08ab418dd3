#pragma once

#include "ecs/world/Schema.h"

namespace orrery::detail {

class FrozenColumn;
struct NativeType;

/// A schema, and which of its types the C++ types are bound to.
struct BoundSchema {
    struct Binding {
        std::optional<TypeId> type;
        bool fits = false; ///< False when the world's type of that name has another layout.
        const NativeType* native = nullptr;
    };

    Schema schema;
    std::array<std::vector<Binding>, 3> bindings; ///< By role, then by NativeType::slot.
};

struct FrozenTables {
    std::shared_ptr<const BoundSchema> types;
    std::vector<std::shared_ptr<const FrozenColumn>> columns;

    friend bool operator==(const FrozenTables&, const FrozenTables&) = default;
};

} // namespace orrery::detail
