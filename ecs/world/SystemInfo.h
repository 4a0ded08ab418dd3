#pragma once

#include "ecs/world/EngineRules.h"
#include "ecs/world/PublishedQuery.h"
#include "ecs/world/Schema.h"

#include <set>

namespace orrery {

/// Phases run by ascending number. Any other number is a custom phase.
enum class Phase : std::int32_t { // NOLINT(performance-enum-size): custom phases take any number.
    OnLoad = 100,
    PostLoad = 200,
    PreUpdate = 300,
    OnUpdate = 400,
    OnValidate = 500,
    PostUpdate = 600,
    PreStore = 700,
    OnStore = 800,
};

/// "OnUpdate", or the number of a custom phase.
std::string phaseName(Phase phase);
std::optional<Phase> parsePhase(std::string_view text);
std::vector<Phase> namedPhases();

/// The components, resources and events that a system touches. A base stands for its subtypes too.
struct Access {
    std::vector<TypeId> reads;
    std::vector<TypeId> writes;
    std::vector<std::string> entityTypes; ///< Those whose entities it adds and removes at once.
    bool exclusive = false;               ///< It may touch anything.

    [[nodiscard]] bool runsAlone() const { return exclusive || !entityTypes.empty(); }
    [[nodiscard]] bool allows(const Schema& schema, TypeId type, Use use) const;

    /// Whether the two must run one after the other.
    [[nodiscard]] bool conflictsWith(const Access& other, const Schema& schema) const;

    friend bool operator==(const Access&, const Access&) = default;
};

namespace detail {
/// Six frames of 1/60 must count as 0.1 seconds, though their sum falls just short.
inline constexpr double timeTolerance = 1e-9;
} // namespace detail

/// How long a system or phase has gone without running.
struct Waited {
    std::uint32_t turns = 0; ///< A phase has a turn in each frame, and a system in each run of its phase.
    double seconds = 0;      ///< Simulated.

    friend bool operator==(const Waited&, const Waited&) = default;
};

/// How often a system or phase runs. Its first turn is always taken.
struct Pace {
    std::uint32_t rate = 1; ///< Every so many turns.
    double interval = 0;    ///< The fewest simulated seconds between runs.

    /// `waited` is empty before the first run.
    [[nodiscard]] bool isDue(const std::optional<Waited>& waited) const;

    /// Throws for a rate of 0, or an interval that is negative or not finite.
    void validate() const;

    friend bool operator==(const Pace&, const Pace&) = default;
};

/// What a user may change about a system.
struct SystemSettings {
    bool enabled = true;
    Phase phase = Phase::OnUpdate;

    /// Rows in each batch, or 0 for a single batch. Empty for a system that does not split its work.
    std::optional<std::uint32_t> batchSize = {};

    std::optional<Pace> pace = {}; ///< Empty until one is chosen; it then takes every turn.
    bool once = false;             ///< It is removed after its first run.
    std::string group = {};        ///< The executor's worker group that it runs on.

    friend bool operator==(const SystemSettings&, const SystemSettings&) = default;
};

struct SystemInfo {
    std::string name;
    SystemSettings settings = {};
    Access access = {};
    std::vector<PublishedQuery> queries = {}; ///< The main one first. For an undeclared system, those it last ran.
    std::string problem = {};                 ///< Why it cannot run in this world at all.
    std::string failure = {};                 ///< What it threw, if that is why it is disabled.
    Value definition = {};                    ///< The rest of its entry in a world file, such as a script.
    bool isSync = false;                      ///< It applies the queued changes.
    bool passed = false;                      ///< The frame in progress has run or skipped it.
    std::optional<Waited> waited = {};        ///< Kept only for a system with a pace.

    // Settings that it has had and may have lost. A file must then say so, or a plugin would bring them back.
    bool wasOnce = false;
    bool hadGroup = false;

    /// Identifies the system. Its registry keeps the code while any copy lives, so that a restore can bring it back.
    std::shared_ptr<const void> lease = {};

    // Only a game's systems have these.
    std::string schedule = {};   ///< It takes the place of the phase.
    std::string path = {};       ///< Its full name in the game's code.
    bool isBuiltIn = false;      ///< It is the engine's own.
    std::string skipReason = {}; ///< Why it did not run at its last turn. Empty if it did.

    [[nodiscard]] bool canRun() const { return settings.enabled && problem.empty(); }
    /// The name of its schedule, or else of its phase.
    [[nodiscard]] std::string stage() const { return schedule.empty() ? phaseName(settings.phase) : schedule; }
    /// Those that say which entities it works on: the first, or all where the engine has no main one.
    [[nodiscard]] std::span<const PublishedQuery> mainQueries(const EngineRules& rules) const
    {
        return std::span(queries).first(rules.hasNoMainQuery || queries.empty() ? queries.size() : 1);
    }

    friend bool operator==(const SystemInfo&, const SystemInfo&) = default;
};

struct PhaseState {
    Pace pace;
    std::optional<Waited> waited = {};

    friend bool operator==(const PhaseState&, const PhaseState&) = default;
};

/// An asynchronous task that has not finished.
struct TaskInfo {
    enum class Awaits : std::uint8_t { Start, Frames, Timer, Work, Grant };

    std::uint64_t id = 0;
    std::string name;
    std::string system;      ///< That launched it; empty for none.
    std::uint64_t frame = 0; ///< In which it was launched.
    Awaits awaits = Awaits::Start;
    double remaining = 0; ///< Frames, or simulated seconds.

    friend bool operator==(const TaskInfo&, const TaskInfo&) = default;
};

struct ScheduleState {
    std::uint64_t frame = 0; ///< The frame in progress, or else the last one finished.
    bool inFrame = false;
    std::vector<SystemInfo> systems;    ///< In run order.
    std::map<Phase, PhaseState> phases; ///< Those that were given a pace.
    std::vector<TaskInfo> tasks;        ///< In order of launch.

    /// Systems from before the first frame that have gone since, so that loading does not let a plugin add them again.
    std::set<std::string, std::less<>> removed;

    [[nodiscard]] const SystemInfo* find(std::string_view name) const;

    /// Whether paces let it run in the frame in progress, or between frames in the next one.
    [[nodiscard]] bool isDue(Phase phase) const;
    [[nodiscard]] bool isDue(const SystemInfo& system) const;

    /// Whether it is still to run in that frame. One that a game has skipped is expected to be skipped again.
    [[nodiscard]] bool isWaiting(const SystemInfo& system) const
    {
        return !system.passed && system.canRun() && system.skipReason.empty() && isDue(system);
    }

    /// The system that the next step runs. Null when that step only ends a frame.
    [[nodiscard]] const SystemInfo* next() const;

    friend bool operator==(const ScheduleState&, const ScheduleState&) = default;
};

/// Lets a frame of many systems be followed without looking at them all after each.
struct ScheduleProgress {
    std::uint64_t version = 0; ///< While it stays, nothing happens to the systems but that they take their turns.
    std::size_t turn = 0;      ///< The position of the last that did, or 0. All before it have passed.
};

} // namespace orrery
