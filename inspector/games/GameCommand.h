#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace orrery {

/// How to start a game that has the probe.
struct GameCommand {
    std::vector<std::string> words;           ///< The program and its arguments.
    std::string folder = {};                  ///< Where it runs. Empty for here.
    std::optional<std::uint64_t> stopAt = {}; ///< The frame at whose end it waits; 0 for its start.
};

} // namespace orrery
