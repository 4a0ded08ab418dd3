#pragma once

#include "plugins/flecs/rest/RestClient.h"

namespace flecs {

/// Which Flecs 4 a game was built with. Releases before 4.1.1 do not say, and count as 4.0.0.
struct GameBuild {
    std::pair<std::int64_t, std::int64_t> release; ///< The minor version and the patch.
    bool isDebug = false;

    /// Throws unless what answers is a Flecs 4 game.
    static GameBuild identify(RestClient& client, const std::stop_token& stop);

    [[nodiscard]] bool hasReplaceHooks() const { return isAtLeast(1, 1); }
    [[nodiscard]] bool tellsGenerations() const { return isAtLeast(1, 5); }
    [[nodiscard]] bool writesSparseInRows() const { return isAtLeast(1, 6); }
    [[nodiscard]] Names names() const { return isAtLeast(1, 6) ? Names::Escaped : Names::Raw; }

private:
    [[nodiscard]] bool isAtLeast(std::int64_t minor, std::int64_t patch) const
    {
        return release >= std::pair(minor, patch);
    }
};

} // namespace flecs
