#pragma once

#include "ecs/query/Past.h"
#include "ecs/world/ScriptPlace.h"

#include <QString>

namespace orrery {

/// A script that waits before one of its lines.
struct ScriptPause {
    ScriptPlace place;
    Value::Object locals;
};

/// An edit that has been neither undone nor dropped.
struct MadeEdit {
    enum class Part : std::uint8_t { Program, Start, Run };

    QString label;
    Part part = Part::Start;
    std::uint64_t revision = 0; ///< That of the first moment that has it.
    std::uint64_t frame = 0;
};

/// What the user has made of a world that runs here. Travelling in time never changes it.
struct Work {
    SnapshotPtr start;           ///< With the current program.
    std::vector<MadeEdit> edits; ///< Oldest first.
    /// The moment of the last edit of entities in the run, with the current program. Null if there is none.
    SnapshotPtr editedMoment = {};
    // These change with each edit, and change back when it is undone. They are 0 for none.
    std::uint64_t programRevision = 0;
    std::uint64_t startRevision = 0; ///< Edits of the program count too.
    std::uint64_t runRevision = 0;
};

/// Everything that panels show of one point in time. In a session's moment only `pause` and `work` are ever null.
struct Moment {
    SnapshotPtr world;
    std::shared_ptr<const FrameTrace> trace; ///< What had run of its frame.
    Timeline timeline;
    std::size_t index = 0; ///< Of this moment in the timeline.
    std::size_t since = 0; ///< Of the moment that the last step began at, which is what "changed" compares with.
    Timeline abandoned;    ///< The future that was last forked away from, or empty.

    MomentPtr atIndex = {}; ///< These are at hand, though the timeline's moments may lie on disk.
    MomentPtr atSince = {};

    /// Null unless a script is paused. `world` then has what it has written so far, and `recorded` does not.
    std::shared_ptr<const ScriptPause> pause = {};
    std::shared_ptr<const Work> work = {}; ///< Null for a recording, and for a game that runs elsewhere.

    [[nodiscard]] const MomentPtr& recorded() const { return atIndex; }
    /// For queries about `world`. A script that is paused is in the frame after one that has ended.
    [[nodiscard]] Past past() const
    {
        return {timeline, recorded()->frame() + (pause && !recorded()->inFrame() ? 1 : 0)};
    }
    [[nodiscard]] bool isLatest() const { return index + 1 == timeline.size(); }
    [[nodiscard]] bool hasOlderProgram() const { return work && recorded()->revision < work->programRevision; }
    /// A world with the current types, classes, systems and saved queries: this one, or else the start.
    [[nodiscard]] const SnapshotPtr& program() const { return hasOlderProgram() ? work->start : world; }

    /// What a step runs, or runs the rest of. Null at the end of a frame.
    [[nodiscard]] const SystemInfo* nextSystem() const
    {
        return pause ? world->schedule().find(pause->place.system) : world->schedule().next();
    }
};

} // namespace orrery
