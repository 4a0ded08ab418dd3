#pragma once

#include "ecs/schedule/Queues.h"
#include "ecs/schedule/System.h"

namespace orrery::detail {

/// Runs one system on whichever thread picks it up, and holds what it produced until the schedule merges that.
struct SystemTask {
    System* system = nullptr;
    const SystemInfo* info = nullptr;
    SystemRun record = {};
    std::vector<Command> commands = {};

    /// If the system throws, its writes stay, its commands and events are dropped, and the record says why.
    void run(Registry& registry, std::chrono::steady_clock::time_point frameStart);
};

} // namespace orrery::detail
