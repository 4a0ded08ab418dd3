#pragma once

#include "ecs/serial/WorldFile.h"

namespace flecs {

/// Writes what `ecs_world_from_json` reads in Flecs 4, and returns what the dump cannot hold.
std::vector<std::string> writeDump(const orrery::Snapshot& world, const orrery::TextSink& sink,
                                   const std::stop_token& stop);

} // namespace flecs
