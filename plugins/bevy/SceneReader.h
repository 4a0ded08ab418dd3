#pragma once

#include "ecs/serial/WorldFile.h"

namespace bevy {

inline constexpr const char* formatName = "bevy";

/// The values of the imported fact "dialect".
namespace dialect {
inline constexpr const char* entityList = "before 0.9";
inline constexpr const char* withoutResources = "0.9";
inline constexpr const char* current = "0.11";
inline constexpr const char* json = "JSON";
inline constexpr const char* remoteReply = "remote reply";
} // namespace dialect

/// Fills a fresh registry and returns warnings. Throws FileError.
std::vector<std::string> readScene(const orrery::JsonText& text, orrery::Registry& registry,
                                   const orrery::WorldHost& host);

} // namespace bevy
