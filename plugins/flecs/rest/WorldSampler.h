#pragma once

#include "plugins/flecs/rest/GameBuild.h"
#include "plugins/flecs/rest/MissingValues.h"

namespace flecs {

struct WorldSample {
    GameRows rows;
    std::vector<UnreadValue> unread;
};

/// Reads all of a running game's entities, with what their rows alone do not tell or tell wrongly: components that do
/// not fragment, whether a toggled one is on, and values beside one that Flecs cannot write.
WorldSample sampleWorld(RestClient& client, QueryPages& pages, const GameBuild& build, const std::stop_token& stop);

} // namespace flecs
