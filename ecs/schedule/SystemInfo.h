#pragma once

#include "ecs/reflect/Schema.h"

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

/// The components, resources and events that a system touches.
struct Access {
    std::vector<TypeId> reads;
    std::vector<TypeId> writes;
    bool exclusive = false; ///< It may touch anything, so it runs alone.

    /// Whether the two must run one after the other.
    [[nodiscard]] bool conflictsWith(const Access& other) const;

    friend bool operator==(const Access&, const Access&) = default;
};

/// What a user may change about a system.
struct SystemSettings {
    bool enabled = true;
    Phase phase = Phase::OnUpdate;

    /// Rows in each batch, or 0 for a single batch. Empty for a system that does not split its work.
    std::optional<std::uint32_t> batchSize = {};

    friend bool operator==(const SystemSettings&, const SystemSettings&) = default;
};

struct SystemInfo {
    std::string name;
    SystemSettings settings = {};
    Access access = {};
    std::vector<std::string> queries = {}; ///< As query text, the main one first.
    std::string problem = {};              ///< Why it cannot run in this world at all.
    std::string failure = {};              ///< What it threw, if that is why it is disabled.
    Value definition = {};                 ///< The rest of its entry in a world file, such as a script.
    bool passed = false;                   ///< The frame in progress has run or skipped it.

    [[nodiscard]] bool canRun() const { return settings.enabled && problem.empty(); }

    friend bool operator==(const SystemInfo&, const SystemInfo&) = default;
};

struct ScheduleState {
    std::uint64_t frame = 0; ///< The frame in progress, or else the last one finished.
    bool inFrame = false;
    std::vector<SystemInfo> systems; ///< In run order.

    [[nodiscard]] const SystemInfo* find(std::string_view name) const;

    /// The system that the next step runs. Null when that step only ends a frame.
    [[nodiscard]] const SystemInfo* next() const;

    friend bool operator==(const ScheduleState&, const ScheduleState&) = default;
};

} // namespace orrery
