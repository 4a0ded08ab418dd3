#pragma once

#include "ecs/runtime/schedule/detail/Scope.h"

namespace orrery::detail {

/// Runs a system, a handler or a stretch of a coroutine on whichever thread picks it up, and holds what it produced
/// until the schedule merges that.
struct SystemTask {
    SystemInfo info; ///< A copy, since an undeclared system may rearrange the schedule.
    std::function<void(SystemContext&)> body;
    SystemRun record = {};
    ScopeOutput output = {};
    std::vector<LogLine> log = {};
    std::vector<DebugShape> shapes = {};
    std::vector<const TermPlan*> queriesRun = {};
    std::uint64_t firstEvent = 0;

    /// Call in schedule order, before any of the tasks that run together starts.
    void prepare(Registry& registry);

    /// If the body throws, its writes stay, its commands and events are dropped, and the record says why.
    void run(Registry& registry, std::chrono::steady_clock::time_point frameStart);
};

} // namespace orrery::detail
