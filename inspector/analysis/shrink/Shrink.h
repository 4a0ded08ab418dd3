#pragma once

#include "ecs/history/Breakpoint.h"
#include "ecs/serial/WorldFile.h"
#include "inspector/analysis/input/InputTape.h"

#include <QString>

namespace orrery {

/// Hears, as a sentence, of each failure on the way, and of each system that cannot run.
using FailureListener = std::function<void(const std::string&)>;

struct ShrinkQuestion {
    SnapshotPtr start; ///< Any moment, also within a frame.
    std::vector<Breakpoint> breakpoints;
    std::uint64_t frames = 0;       ///< How many to run, looking for a hit.
    FailureListener onFailure = {}; ///< For the run of the whole world.
    InputTape input = {};           ///< Of those frames. The test gets a system that plays it.
};

/// A small world in which a breakpoint still hits.
struct CutTest {
    std::string text; ///< The world file. It has been read back and run.
    std::size_t entities = 0;
    std::size_t entitiesBefore = 0;
    Breakpoint breakpoint;
    std::string what;        ///< The hit, as a sentence without its full stop.
    std::uint64_t frame = 0; ///< Of the hit.
    std::uint64_t framesRun = 0;
    bool hitsAtStartToo = false; ///< Another match is there from the start, at which `orrery run` would stop.
    bool hasFailure = false;     ///< The small world has one too, so `orrery run` ends with status 2.
    std::vector<std::string> warnings;

    /// "2 of 40 entities are left. In frame 7, hero started to match Dead."
    [[nodiscard]] QString summary() const;
    /// For a shell: the command that stops at the hit. Empty where there is none.
    [[nodiscard]] QString command(const QString& path) const;
};

/// Leaves out entities and queued spawns until no single one can go without losing the first hit. The same entity
/// must be hit, no later, with no new failure. What already matches at the start counts only if nothing else hits.
///
/// Empty if no breakpoint hits. Throws if the world cannot run. It runs copies with systems of their own, so any thread
/// may call it. `host.stop` cancels it, and `progress` hears what share is done.
std::optional<CutTest> cutTest(const ShrinkQuestion& question, const WorldHost& host,
                               const std::function<void(double)>& progress = {});

/// The world at the end of that frame, from a copy that runs on to it.
SnapshotPtr runCopyUpTo(const Snapshot& start, std::uint64_t frame, const WorldHost& host,
                        const FailureListener& onFailure);

/// For someone who looks at the moment at `index`. A hit there, or else the last one before if none lies ahead, is
/// run into from the start of its frame. Otherwise the test starts at that moment.
ShrinkQuestion shrinkQuestionAt(const Timeline& timeline, std::size_t index, std::vector<Breakpoint> breakpoints,
                                const std::stop_token& stop = {});

} // namespace orrery
