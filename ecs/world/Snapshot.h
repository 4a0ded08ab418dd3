#pragma once

#include "ecs/world/FrozenView.h"
#include "ecs/world/PersistentState.h"
#include "ecs/world/Queues.h"
#include "ecs/world/SystemInfo.h"

namespace orrery {

/// A whole world at one moment: its values, and also its schedule, queues and persistent queries.
class Snapshot final : public FrozenView {
public:
    using PersistentStates = std::vector<std::shared_ptr<const PersistentState>>;

    Snapshot(FrozenView values, ScheduleState schedule, detail::Queues queues, PersistentStates persistent)
        : FrozenView(std::move(values)), m_schedule(std::move(schedule)), m_queues(std::move(queues)),
          m_persistent(std::move(persistent))
    {
    }

    [[nodiscard]] const ScheduleState& schedule() const { return m_schedule; }
    [[nodiscard]] const std::vector<CommandGroup>& queuedCommands() const { return m_queues.commands; }

    /// Of every type, in the order they were raised.
    [[nodiscard]] std::vector<Event> events() const { return m_queues.eventsOf(schema().withRole(Role::Event)); }

    [[nodiscard]] const PersistentStates& persistentQueries() const { return m_persistent; }

    /// Queued commands, and entities that wait for the destroy flush.
    [[nodiscard]] std::size_t queuedChangeCount() const;

    [[nodiscard]] Snapshot withValues(FrozenView values) const
    {
        return {std::move(values), m_schedule, m_queues, m_persistent};
    }

    /// True when nothing at all was changed between the two captures.
    [[nodiscard]] bool sharesEverything(const Snapshot& other) const;

private:
    friend class Registry;

    ScheduleState m_schedule;
    detail::Queues m_queues;
    PersistentStates m_persistent;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

} // namespace orrery
