#pragma once

#include "ecs/history/Breakpoint.h"
#include "ecs/history/History.h"
#include "inspector/sdk/Edit.h"
#include "inspector/sdk/Moment.h"

#include <QString>

namespace orrery {

/// What a history may take, in bytes.
struct Budgets {
    std::size_t memory = History::defaultBudget;
    std::size_t disk = History::defaultDiskBudget; ///< For what the memory cannot hold. With 0, that is thinned.
};

namespace request {

struct SetPlaying {
    bool playing = false;
};

/// Stays on the moment on show. That pauses a world that runs here, but not a game that runs elsewhere.
struct Hold {};

/// Lets a game run on by itself, and keeps its history.
struct Detach {
    bool endsGame = false; ///< For one that Orrery has started.
};

/// A multiple of real time; 0 runs as fast as possible.
struct SetSpeed {
    double factor = 1;
};

struct SetThreads {
    unsigned count = 1;
};

/// What a player holds down over the viewport, and where the pointer is in the world. Frames that run read it.
struct SetInput {
    std::vector<std::string> held; ///< The names of keys and buttons.
    double x = 0;
    double y = 0;
};

struct StepFrame {};
struct StepSystem {};

/// Runs until a script begins its next batch, entity or line, or else to the end of the system.
struct StepScript {
    enum class Depth : std::uint8_t { Batch, Entity, Line };

    Depth depth = Depth::Line;
};

/// Pauses, and makes a script fail that is paused or has been running for long. It overtakes other requests.
struct Stop {};

struct Undo {};
struct Redo {};

struct Apply {
    Edit edit;
    std::uint64_t gesture = 0; ///< Edits in a row with the same number, other than 0, are undone as one.
    MomentPtr seen = {};       ///< What was on show when it was made. The session fills it in.
    SnapshotPtr typesOf = {};  ///< The world that its type ids are from, if that is not the one on show.
};

/// Goes to the start with the current program. The run so far becomes the abandoned future.
struct Restart {};

/// The answer to a Question: the edits with these revisions may be left behind by the requests that follow at once.
struct AllowDropping {
    std::vector<std::uint64_t> revisions;
};

/// Whether "what changed" is then about one moment, or about the frame that it lies in.
enum class Stride : std::uint8_t { Moment, Frame };

/// Shows the last kept moment at or before a position. Nothing is run, and nothing is lost.
struct Seek {
    std::uint64_t position = 0;
    Stride stride = Stride::Moment;
};

/// Likewise, from wherever the source is when it gets to this.
struct Move {
    Direction direction = Direction::Backwards;
    Stride stride = Stride::Moment;
};

/// An empty label removes it.
struct SetBookmark {
    Mark mark;
};

struct SwapFutures {};

struct SetBudget {
    Budgets budgets;
};

struct SetBreakpoints {
    std::vector<Breakpoint> breakpoints;
};

} // namespace request

using Request =
    std::variant<request::SetPlaying, request::SetSpeed, request::SetThreads, request::StepFrame, request::StepSystem,
                 request::Undo, request::Redo, request::Apply, request::Seek, request::Move, request::SetBookmark,
                 request::SwapFutures, request::SetBudget, request::SetBreakpoints, request::StepScript, request::Stop,
                 request::Hold, request::Detach, request::Restart, request::AllowDropping, request::SetInput>;

template <class... Kinds>
bool isAnyOf(const Request& request)
{
    return (std::holds_alternative<Kinds>(request) || ...);
}

/// Requests that were not carried out, because they would leave these edits behind.
struct Question {
    std::vector<MadeEdit> edits;
    std::vector<Request> requests;
};

/// Something that the user should know. The text is plain, never markup.
struct Notice {
    enum class Level : std::uint8_t { Info, Warning, Error };

    Level level = Level::Info;
    QString text;
};

struct SourceStatus {
    bool playing = false;
    bool isFlatOut = false; ///< Frames follow each other without rest, so whatever else is done slows them.
    double speed = 1;
    unsigned threads = 1;
    std::uint64_t lastFrameWithInput = 0; ///< Running on replays the recorded keys and pointer up to it.
    QString undoText;                     ///< Empty when there is nothing to undo.
    QString redoText;
    std::size_t historyBytes = 0;
    std::size_t diskBytes = 0;
    Budgets budgets;
    bool isReadOnDemand = false; ///< The history is a recording's file, and the bytes on disk are that file's.
    QString diskProblem;         ///< Why history could not be written to disk. Empty if it could.
    QString cannotFork; ///< Why the moment on show can only be looked at. Empty if it can be edited and run from.

    QString feed;            ///< What a game that runs elsewhere is doing, in words. Empty when there is none.
    bool holdsGame = false;  ///< It was started here, and can wait at any system.
    bool isOutdated = false; ///< The recording that was followed has been started anew.
};

/// What a source may be unable to do.
enum class Ability : std::uint8_t {
    Change,      ///< Values, components and parents, spawning and destroying, and switching systems on and off.
    Restructure, ///< Every other edit, and undo.
    Play,
    Step,
    StepScript,
    ChooseSpeed,
    ChooseThreads,
    Travel,
    ShowTimings,
    ShowBatches,
    Detach,
    Restart,
};

} // namespace orrery
