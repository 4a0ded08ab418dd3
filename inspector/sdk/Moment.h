#pragma once

#include "ecs/history/Timeline.h"
#include "ecs/schedule/ScriptPlace.h"

namespace orrery {

/// A script that waits before one of its lines.
struct ScriptPause {
    ScriptPlace place;
    Value::Object locals;
};

/// Everything that panels show of one point in time. In a session's moment only `pause` is ever null.
struct Moment {
    SnapshotPtr world;
    std::shared_ptr<const FrameTrace> trace; ///< What had run of its frame.
    Timeline timeline;
    std::size_t index = 0; ///< Of this moment in the timeline.
    std::size_t since = 0; ///< Of the moment that the last step began at, which is what "changed" compares with.
    Timeline abandoned;    ///< The future that was last forked away from, or empty.

    /// Null unless a script is paused. `world` then has what it has written so far, and `recorded` does not.
    std::shared_ptr<const ScriptPause> pause = {};

    [[nodiscard]] const MomentPtr& recorded() const { return timeline[index]; }
    [[nodiscard]] bool isLatest() const { return index + 1 == timeline.size(); }

    /// What a step runs, or runs the rest of. Null at the end of a frame.
    [[nodiscard]] const SystemInfo* nextSystem() const
    {
        return pause ? world->schedule().find(pause->place.system) : world->schedule().next();
    }
};

} // namespace orrery
