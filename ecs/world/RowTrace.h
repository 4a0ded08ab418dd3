#pragma once

#include "ecs/reflect/Ref.h"
#include "ecs/world/Schema.h"

#include <functional>

namespace orrery {

/// One thing that a script did with the world.
struct ScriptAccess {
    enum class Kind : std::uint8_t {
        Read,
        Test,  ///< It looked whether the entity has the type. `value` says so.
        Query, ///< It began a loop over the query whose text is `value`.
        Write,
        Raise,
        Spawn, ///< This and the rest are queued. Each component of a spawn follows as an `Add`.
        Add,
        Remove,
        Destroy,
    };

    Kind kind = Kind::Read;
    Entity entity; ///< Null for a resource, and a placeholder for one whose spawn is queued.
    TypeId type = {};
    FieldPath path = {};
    Value value = {};
    Value old = {};        ///< What a write replaced.
    std::size_t event = 0; ///< Which of the frame's events of exactly that type was read.
    int line = 0;          ///< 0 for a condition of the system's query.
    std::uint32_t step = 0;

    [[nodiscard]] bool isInput() const { return kind < Kind::Write; }
};

/// What a script did for one row, in order.
struct RowTrace {
    Entity row;
    std::vector<ScriptAccess> accesses = {};
    /// For each run of a statement, the earlier ones that gave it a value or decided that it runs.
    std::vector<std::vector<std::uint32_t>> steps = {};

    /// The positions of the inputs that can have had an effect on that access, in order.
    [[nodiscard]] std::vector<std::size_t> inputsOf(std::size_t access) const;
};

using RowListener = std::function<void(RowTrace)>;

} // namespace orrery
