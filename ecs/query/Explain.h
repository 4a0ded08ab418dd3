#pragma once

#include "ecs/query/TextQuery.h"
#include "ecs/world/SystemInfo.h"

namespace orrery {

/// How one term or condition fares on one entity.
struct Verdict {
    std::string text;
    std::optional<bool> passed; ///< Empty for one that only the system's own code can evaluate.
    std::string detail = {};    ///< The values that decided it.
    std::vector<Verdict> operands = {};
};

struct Explanation {
    std::vector<Verdict> terms;    ///< The top-level terms and the conditions, then any engine's rule that it fails.
    std::vector<Verdict> schedule; ///< For a system: whether it is able to run, enabled and due.
    /// Each of `terms` is a whole query with its own terms under it, and one that passes is enough.
    bool isOfEqualQueries = false;

    /// Of the terms alone. Empty when none failed, but some could not be evaluated.
    [[nodiscard]] std::optional<bool> matches() const;
};

/// Throws QueryError for a bad query, and Error for an entity that is not alive.
Explanation explain(const WorldView& world, Entity entity, std::string_view query, const Asking& asking = {});

/// Explains its main queries. Without an entity, only `schedule` is filled in.
Explanation explain(const WorldView& world, Entity entity, const ScheduleState& schedule, const SystemInfo& system);

/// What one top-level term or condition does to the living entities.
struct Elimination {
    std::string text;
    std::size_t alone = 0;     ///< How many fail it. For a condition, of those that have its components.
    std::size_t remaining = 0; ///< How many pass it and all before it.
};

std::vector<Elimination> eliminations(const WorldView& world, std::string_view query,
                                      Definitions definitions = Definitions::Hidden, const std::stop_token& stop = {},
                                      const Asking& asking = {});

} // namespace orrery
