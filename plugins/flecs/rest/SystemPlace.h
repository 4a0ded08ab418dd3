#pragma once

#include "ecs/world/SystemInfo.h"
#include "plugins/flecs/rest/GameRows.h"

namespace flecs {

/// Where a system stands in Flecs's pipeline.
struct SystemPlace {
    orrery::Phase phase{0}; ///< One of the game's own comes just after the one that it depends on.
    bool isInPipeline = false;
    std::string obstacle; ///< Why the pipeline leaves it out though it is enabled, if it does.

    static SystemPlace of(const GameRow& system, const GameRows& rows);
};

} // namespace flecs
