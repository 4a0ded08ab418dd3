#pragma once

#include "ecs/history/Breakpoint.h"

namespace orrery {

/// How to start a game that has the probe.
struct GameCommand {
    std::vector<std::string> words;           ///< The program and its arguments.
    std::string folder = {};                  ///< Where it runs. Empty for here.
    std::optional<std::uint64_t> stopAt = {}; ///< The frame at whose end it waits; 0 for its start.
    std::vector<Breakpoint> breakpoints = {}; ///< In the window, these hold from the first moment on.
    bool timingsOnly = false; ///< It keeps its threads, though blame may then name only a range of systems.
};

} // namespace orrery
