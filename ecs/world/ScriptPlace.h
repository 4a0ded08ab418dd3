#pragma once

#include "ecs/base/Entity.h"

namespace orrery {

/// A line of a script that is about to run.
struct ScriptPlace {
    std::string system;
    int line = 0;
    Entity entity;         ///< Null in a system without a query.
    std::size_t batch = 0; ///< Counted from 0.
    std::size_t batchCount = 1;
    bool beginsRow = false;
    bool beginsBatch = false;
};

} // namespace orrery
