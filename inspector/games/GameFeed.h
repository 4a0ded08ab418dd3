#pragma once

#include "inspector/games/GameCommand.h"
#include "inspector/sdk/Feed.h"

namespace orrery {

/// Starts the game, and throws if it cannot. The first poll waits for its first moment, and gives only that.
std::unique_ptr<Feed> runGame(const GameCommand& command);

} // namespace orrery
