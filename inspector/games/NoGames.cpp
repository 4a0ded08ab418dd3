#include "inspector/games/GameFeed.h"

namespace orrery {

std::unique_ptr<Feed> runGame(const GameCommand& /*command*/, const LineListener& /*whileWaiting*/)
{
    throw Error("Orrery runs games only on Linux. Start it with ORRERY_RECORD=FILE, and open that file.");
}

} // namespace orrery
