#pragma once

#include "ecs/serial/WorldFile.h"

#include <array>

namespace flecs {

inline constexpr const char* formatName = "flecs";

/// These stand before a bar and a component among an entity's tags. They read well as relationships to the component.
inline constexpr std::array<std::string_view, 3> idFlags = {"auto_override", "toggle", "toggled_off"};

/// Fills a fresh registry and returns warnings. The imported fact "dialect" is 3 or 4. Throws FileError.
std::vector<std::string> readDump(const orrery::JsonText& text, orrery::Registry& registry,
                                  const orrery::WorldHost& host);

} // namespace flecs
