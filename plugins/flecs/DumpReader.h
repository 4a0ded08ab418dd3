#pragma once

#include "ecs/serial/WorldFile.h"
#include "plugins/flecs/Extract.h"

#include <array>

namespace orrery {
class Reading;
}

namespace flecs {

class MendedJson;

inline constexpr const char* formatName = "flecs";
inline constexpr const char* flecs3Dialect = "3";

/// These stand before a bar and a component among an entity's tags. They read well as relationships to the component.
inline constexpr std::array<std::string_view, 3> idFlags = {"auto_override", "toggle", "toggled_off"};

/// Fills a fresh registry and returns warnings.  Throws FileError.
std::vector<std::string> readDump(const orrery::JsonText& text, orrery::Registry& registry,
                                  const orrery::WorldHost& host);

/// The same for a text that may be an extract, which is then named by the imported fact "extract".
std::vector<std::string> readRows(orrery::Reading& reading, MendedJson& json, std::optional<Extract> extract);

} // namespace flecs
