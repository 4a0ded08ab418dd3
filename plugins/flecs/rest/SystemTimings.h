#pragma once

#include "ecs/world/Trace.h"
#include "plugins/flecs/rest/GameSystems.h"

namespace flecs {

/// The running systems' mean times over the last frames. Empty for a game without the stats module.
std::optional<orrery::FrameTrace> readTimings(RestClient& client, const GameSystems::Listing& listing,
                                              const std::stop_token& stop);

} // namespace flecs
