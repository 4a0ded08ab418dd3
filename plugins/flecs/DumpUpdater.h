#pragma once

#include "ecs/serial/WorldFile.h"
#include "ecs/world/SourceText.h"

namespace flecs {

/// Writes the Flecs 4 dump that the world was read from, with only what has changed since. Returns what it cannot hold.
std::vector<std::string> updateDump(const orrery::Snapshot& world, const orrery::SourceText& source,
                                    const orrery::TextSink& sink, const std::stop_token& stop);

} // namespace flecs
