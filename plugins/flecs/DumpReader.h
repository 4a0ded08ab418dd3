#pragma once

#include "ecs/Registry.h"
#include "ecs/serial/JsonText.h"

namespace flecs {

/// Fills a fresh registry from a Flecs 4 dump, and returns warnings. Throws FileError.
std::vector<std::string> readDump(const orrery::JsonText& text, orrery::Registry& registry,
                                  const std::stop_token& stop);

} // namespace flecs
