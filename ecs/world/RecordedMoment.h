#pragma once

#include "ecs/world/Trace.h"
#include "ecs/world/detail/StoredState.h"

namespace orrery {

/// The words of an edit that stands for what a game's own code changed between two runs of its systems.
inline constexpr std::string_view changedOutside = "Changed outside the systems";

/// What led to a moment.
struct Cause {
    enum class Kind : std::uint8_t {
        Start,
        System, ///< The frame's last system also ends it, unless changes are queued or tasks are running.
        FrameEnd,
        Edit,
        Sample, ///< A look at a running game, which may have run any systems since the last. It counts as a frame.
        Jump,   ///< The game restored a snapshot. `edit` says which.
        Stray,  ///< One of several systems made a change that was found only later. `edit` names them.
    };

    Kind kind = Kind::Start;
    std::string system = {}; ///< The one that ran, also when an edit ran it.
    std::string edit = {};   ///< What the edit was, in words; also one that a sample follows.
    bool failed = false;     ///< The system threw.

    [[nodiscard]] bool isOutsideSystems() const { return kind == Kind::Edit || kind == Kind::Jump; }
    /// "Movement", "End of frame", or the edit's words.
    [[nodiscard]] std::string text() const;
};

/// Who made one change.
struct Author {
    enum class Kind : std::uint8_t { Start, System, User, Unknown, Sample, Jump };

    Kind kind = Kind::Unknown; ///< Unknown across a gap in the history, and among several systems.
    std::string system = {};
    bool queued = false;
    Entity cascadeFrom = {}; ///< The ancestor whose destruction took the entity with it.
    std::string among = {};  ///< "Move to Wrap", where it was one of those.
    std::string place = {};  ///< "src/main.rs:42:9", where the game tells.

    /// "Movement", "Spawner (queued)", "user".
    [[nodiscard]] std::string text() const;
};

/// Tells a moment from every other, also when it has been read from disk twice.
struct MomentId {
    std::uint64_t lineage = 0;
    std::uint64_t position = 0;
    std::uint64_t revision = 0;

    /// One that nothing in this process has had.
    static std::uint64_t newLineage();

    friend bool operator==(const MomentId&, const MomentId&) = default;
};

/// The world after one system, one application of queued changes, or one edit. Reading its values is cheap; `snapshot`
/// puts the rest together.
class RecordedMoment final : public FrozenView {
public:
    explicit RecordedMoment(FrozenView values) : FrozenView(std::move(values)) {}

    std::uint64_t position = 0; ///< How many moments came before it, whether they are kept or not.
    std::uint64_t revision = 0; ///< Identifies the latest edit up to here; 0 for none.
    Cause cause;
    std::vector<LogLine> log;       ///< What was printed on the way here.
    std::vector<DebugShape> shapes; ///< What was drawn on the way here.
    std::vector<Failure> failures;  ///< What failed on the way here.
    /// How far jumps have set the world's own count of frames back. A history's count only rises.
    std::uint64_t framesRewound = 0;
    /// One of an engine's own systems ran, and neither changed nor said anything. Steps pass over such a moment.
    bool isUneventful = false;

    // For the library's own use.

    std::uint64_t lineage = 0; ///< The same for all that were made in one go, without a fork.
    detail::StoredState state;
    std::shared_ptr<const detail::Credits> credits; ///< Null unless queues were applied.
    std::vector<detail::WritePlace> places;
    std::shared_ptr<const FrameTrace> frameTrace; ///< It may go on past this moment.
    std::size_t runCount = 0;                     ///< How many of its runs had ended.

    [[nodiscard]] MomentId id() const { return {lineage, position, revision}; }
    [[nodiscard]] std::uint64_t frame() const { return state.schedule.frame + framesRewound; }
    [[nodiscard]] bool inFrame() const { return state.schedule.inFrame; }

    /// Whether a frame has just ended, or the history just begun between two.
    [[nodiscard]] bool endsFrame() const { return !inFrame() && !cause.isOutsideSystems(); }

    /// False if moments between the two were thinned out.
    [[nodiscard]] bool directlyFollows(const RecordedMoment& earlier) const { return position == earlier.position + 1; }

    [[nodiscard]] SnapshotPtr snapshot() const;

    /// What had run of the frame by now. Never null.
    [[nodiscard]] std::shared_ptr<const FrameTrace> trace() const;

    /// Null if there is none of that name.
    [[nodiscard]] const SystemInfo* system(std::string_view name) const;
    /// Also finds a once system, which has gone by the moment after it.
    [[nodiscard]] const SystemInfo* systemSince(const RecordedMoment& earlier, std::string_view name) const;

    /// Who changed the entity's value of that type since the earlier moment. Pass `intrinsic::alive` to ask who spawned
    /// or destroyed it, and no entity for a resource.
    [[nodiscard]] Author authorOf(const RecordedMoment& earlier, Entity entity, TypeId type) const;

    /// A sentence for each failure since the earlier moment, which may be null. Across a gap, only a system's is known.
    [[nodiscard]] std::vector<std::string> failuresSince(const RecordedMoment* earlier) const;
    /// The system whose command last changed the entity here, or else the one that ran. Empty for none.
    [[nodiscard]] const std::string& systemBehind(Entity entity) const;
};

using MomentPtr = std::shared_ptr<const RecordedMoment>;

} // namespace orrery
