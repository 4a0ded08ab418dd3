#pragma once

#include "ecs/runtime/schedule/System.h"
#include "ecs/world/Timeline.h"

namespace orrery {

/// What the scripts of a timeline wrote, raised and queued, found by running them again.
class ScriptOutputs {
public:
    struct Output {
        std::shared_ptr<const RowTrace> row;
        std::size_t rowNumber = 0;
        std::size_t position = 0; ///< Among the row's accesses.
        std::size_t event = 0;    ///< How many events of its type the run had raised before it.

        [[nodiscard]] const ScriptAccess& access() const { return row->accesses[position]; }
        [[nodiscard]] std::pair<std::size_t, std::size_t> order() const { return {rowNumber, position}; }
    };

    /// An entity, a resource where that is null, or else the run's spawn of that number.
    using Target = std::pair<Entity, std::optional<std::size_t>>;

    ScriptOutputs(Timeline timeline, SystemMaker makeScript, std::stop_token stop);

    /// In order, in the run that led to the moment at that index. Empty if that cannot be run again.
    std::vector<Output> find(std::size_t index, const Target& target);

    /// Whether the replays so far have been as much work as one question should take.
    [[nodiscard]] bool isSpent() const;

private:
    using Outputs = std::map<Target, std::vector<Output>>;

    Outputs replay(std::size_t index, const std::optional<Target>& only);

    Timeline m_timeline;
    SystemMaker m_makeScript;
    std::stop_token m_stop;
    std::map<std::pair<std::size_t, std::optional<Target>>, Outputs> m_runs;
    std::size_t m_keptAccesses = 0;
    std::size_t m_work = 0;
};

} // namespace orrery
