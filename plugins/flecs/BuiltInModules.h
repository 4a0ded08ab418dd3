#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace flecs {

/// The modules that are part of Flecs 3 or 4. Others under "flecs", such as flecs.components, belong to the game.
inline constexpr std::array<std::string_view, 14> builtInModules = {
    "flecs.core",     "flecs.meta", "flecs.doc",    "flecs.alerts", "flecs.coredoc", "flecs.metrics", "flecs.monitor",
    "flecs.pipeline", "flecs.rest", "flecs.script", "flecs.stats",  "flecs.system",  "flecs.timer",   "flecs.units"};

/// Whether the path is "flecs" itself, a built-in module, or something in one.
inline bool isBuiltIn(std::string_view path)
{
    constexpr std::string_view root = "flecs.";
    if (!path.starts_with(root))
        return path == "flecs";
    return std::ranges::count(builtInModules, path.substr(0, path.find('.', root.size()))) != 0;
}

} // namespace flecs
