#pragma once

#include "ecs/serial/WorldFile.h"

namespace bevy {

/// Writes a scene in the dialect that the world was read from, and returns what the scene cannot hold. Where the world
/// has its source text, only what has changed in it is written anew.
std::vector<std::string> writeScene(const orrery::Snapshot& world, const orrery::TextSink& sink,
                                    const std::stop_token& stop);

} // namespace bevy
