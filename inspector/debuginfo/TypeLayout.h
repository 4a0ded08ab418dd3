#pragma once

#include "ecs/probe/orrery_probe.h"

#include <string>
#include <vector>

namespace orrery {

/// What a game asks about one of its types.
struct TypeQuestion {
    std::string symbol; ///< With dots or colons between its scopes.
    std::size_t size = ORRERY_UNKNOWN_SIZE;
    std::uint64_t vtable = 0; ///< If it is not 0, this and `holder` name the type, as in `orrery_type_desc`.
    std::string holder = {};
    std::vector<std::string> handles = {}; ///< The types that hold an entity's id.
    std::size_t idSize = 0;
    std::vector<std::string> leftOut = {}; ///< Fields that the game declares itself.
};

struct TypeLayout {
    std::string name;                       ///< The symbol, or the one that the vtable led to. Empty if it led to none.
    std::size_t size = ORRERY_UNKNOWN_SIZE; ///< 0 for an empty type.
    std::string fields = {}; ///< Their declarations as JSON objects, with commas between them and no brackets around.
    std::vector<orrery_part> parts = {}; ///< None is ORRERY_STRING or ORRERY_WRITTEN.
    std::string problem = {};            ///< Why there are no fields, as in "it is not in the debug info".
    bool lacksDebugInfo = false;         ///< That is the problem.
};

} // namespace orrery
