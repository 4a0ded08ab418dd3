#pragma once

#include "ecs/history/Snapshot.h"
#include "ecs/schedule/Trace.h"

namespace orrery {

/// How long one finished frame took.
struct FrameTimes {
    std::uint64_t frame = 0;
    bool stepped = false;
    Duration total{};
    Duration capture{}; ///< Taking the snapshot, which is part of no system's time and not of `total`.
    std::vector<std::pair<std::string, Duration>> systems;
};

/// The most recent frames, oldest first.
using TimingHistory = std::vector<std::shared_ptr<const FrameTimes>>;

/// Everything that panels show of one point in time. No member is ever null.
struct Moment {
    SnapshotPtr world;
    std::shared_ptr<const FrameTrace> trace = std::make_shared<const FrameTrace>();
    std::shared_ptr<const TimingHistory> timings = std::make_shared<const TimingHistory>();
};

} // namespace orrery
