#pragma once

#include "ecs/history/detail/StoredState.h"
#include "ecs/schedule/Trace.h"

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
    };

    Kind kind = Kind::Start;
    std::string system = {}; ///< The one that ran, also when an edit ran it.
    std::string edit = {};   ///< What the edit was, in words; also one that a sample follows.
    bool failed = false;     ///< The system threw.

    /// "Movement", "End of frame", or the edit's words.
    [[nodiscard]] std::string text() const;
};

/// Who made one change.
struct Author {
    enum class Kind : std::uint8_t { Start, System, User, Unknown, Sample };

    Kind kind = Kind::Unknown; ///< Unknown across a gap in the history.
    std::string system = {};
    bool queued = false;
    Entity cascadeFrom = {}; ///< The ancestor whose destruction took the entity with it.

    /// "Movement", "Spawner (queued)", "user".
    [[nodiscard]] std::string text() const;
};

/// The world after one system, one application of queued changes, or one edit. Reading its values is cheap; `snapshot`
/// puts the rest together.
class RecordedMoment final : public FrozenView {
public:
    explicit RecordedMoment(FrozenView values) : FrozenView(std::move(values)) {}

    std::uint64_t position = 0; ///< How many moments came before it, whether they are kept or not.
    std::uint64_t revision = 0; ///< Identifies the latest edit up to here; 0 for none.
    Cause cause;
    std::vector<LogLine> log; ///< What was printed on the way here.

    // For the library's own use.

    detail::StoredState state;
    std::shared_ptr<const detail::Credits> credits; ///< Null unless queues were applied.
    std::shared_ptr<const FrameTrace> frameTrace;   ///< It may go on past this moment.
    std::size_t runCount = 0;                       ///< How many of its runs had ended.

    [[nodiscard]] std::uint64_t frame() const { return state.schedule.frame; }
    [[nodiscard]] bool inFrame() const { return state.schedule.inFrame; }

    /// Whether a frame has just ended, or the history just begun between two.
    [[nodiscard]] bool endsFrame() const { return !inFrame() && cause.kind != Cause::Kind::Edit; }

    /// False if moments between the two were thinned out.
    [[nodiscard]] bool directlyFollows(const RecordedMoment& earlier) const { return position == earlier.position + 1; }

    [[nodiscard]] SnapshotPtr snapshot() const;

    /// What had run of the frame by now. Never null.
    [[nodiscard]] std::shared_ptr<const FrameTrace> trace() const;

    /// Null if there is none of that name.
    [[nodiscard]] const SystemInfo* system(std::string_view name) const;

    /// Who changed the entity's value of that type since the earlier moment. Pass `intrinsic::alive` to ask who spawned
    /// or destroyed it, and no entity for a resource.
    [[nodiscard]] Author authorOf(const RecordedMoment& earlier, Entity entity, TypeId type) const;

    /// The system whose command last changed the entity here, or else the one that ran. Empty for none.
    [[nodiscard]] const std::string& systemBehind(Entity entity) const;
};

using MomentPtr = std::shared_ptr<const RecordedMoment>;

} // namespace orrery
