#include "ecs/world/detail/StoredState.h"

#include "ecs/world/detail/SkipReasons.h"

#include <algorithm>

namespace orrery::detail {

void StoredSchedule::markPassed(std::uint32_t position)
{
    if (position == passedCount)
        ++passedCount;
    else
        passedLater.push_back(position);
}

std::vector<bool> StoredSchedule::passed() const
{
    std::vector<bool> all(passedCount, true);
    all.resize(arrangement->systems.size());
    for (const std::uint32_t position : passedLater)
        all[position] = true;
    return all;
}

ScheduleState StoredSchedule::whole() const
{
    ScheduleState state{
        frame, inFrame, arrangement->systems, {phases.begin(), phases.end()}, tasks, arrangement->removed};
    for (std::size_t i = 0; const bool hasPassed : passed())
        state.systems[i++].passed = hasPassed;
    for (const auto& [position, time] : waited)
        state.systems[position].waited = time;
    for (SystemInfo& system : skips ? state.systems : std::span<SystemInfo>())
        system.skipReason = skips->reasonOf(system.name);
    return state;
}

const SystemInfo* StoredSchedule::next() const
{
    const ScheduleState paces{frame, inFrame, {}, {phases.begin(), phases.end()}, {}, {}};
    for (std::uint32_t position = passedCount; position < arrangement->systems.size(); ++position) {
        const SystemInfo& system = arrangement->systems[position];
        const auto time = std::ranges::find(waited, position, &std::pair<std::uint32_t, Waited>::first);
        if (std::ranges::count(passedLater, position) == 0 && system.canRun() &&
            (!skips || skips->reasonOf(system.name).empty()) && paces.isDue(system.settings.phase) &&
            (time == waited.end() || system.settings.pace.value_or(Pace()).isDue(time->second)))
            return &system;
    }
    return nullptr;
}

StoredSchedule ScheduleStore::store(const ScheduleState& state)
{
    StoredSchedule stored{
        m_arrangement, state.frame, state.inFrame, 0, {}, {}, {state.phases.begin(), state.phases.end()}, state.tasks};
    for (std::uint32_t i = 0; i < state.systems.size(); ++i) {
        const SystemInfo& system = state.systems[i];
        if (system.passed)
            stored.markPassed(i);
        if (system.waited)
            stored.waited.emplace_back(i, *system.waited);
        if (i < m_compared.size()) {
            m_compared[i].passed = system.passed;
            m_compared[i].waited = system.waited;
        }
    }
    if (!m_arrangement || m_compared != state.systems || m_arrangement->removed != state.removed) {
        Arrangement fresh{state.systems, state.removed};
        for (SystemInfo& system : fresh.systems) {
            system.passed = false;
            system.waited.reset();
        }
        stored.arrangement = std::make_shared<const Arrangement>(std::move(fresh));
        resumeFrom(stored);
    }
    return stored;
}

StoredSchedule ScheduleStore::store(const ScheduleState& state, const ScheduleProgress& now)
{
    if (!m_progress || m_progress->version != now.version || !m_last.passedLater.empty() ||
        m_last.frame != state.frame) {
        m_last = store(state);
    } else {
        for (; m_last.passedCount < state.systems.size() && state.systems[m_last.passedCount].passed;
             ++m_last.passedCount) {
            const std::optional<Waited>& waited = state.systems[m_last.passedCount].waited;
            const auto place = std::ranges::lower_bound(m_last.waited, m_last.passedCount, {},
                                                        [](const auto& entry) { return entry.first; });
            if (waited && place != m_last.waited.end() && place->first == m_last.passedCount)
                place->second = *waited;
            else if (waited)
                m_last.waited.emplace(place, m_last.passedCount, *waited);
        }
        m_last.tasks = state.tasks;
    }
    m_progress = now;
    return m_last;
}

void ScheduleStore::resumeFrom(const StoredSchedule& stored)
{
    m_progress.reset();
    m_arrangement = stored.arrangement;
    m_compared = m_arrangement->systems;
}

StoredQueues StoredQueues::of(const Queues& live, std::uint32_t eventRuns, const StoredQueues& earlier)
{
    StoredQueues stored{{}, {}, eventRuns};
    for (const CommandGroup& group : live.commands) {
        const std::size_t position = stored.commands.size();
        const bool isSame = position < earlier.commands.size() && *earlier.commands[position] == group;
        stored.commands.push_back(isSame ? earlier.commands[position] : std::make_shared<const CommandGroup>(group));
    }
    for (const std::vector<Event>& log : live.events) {
        const auto end = std::ranges::partition_point(
            log, [eventRuns](const Event& event) { return event.order >> 32U <= eventRuns; });
        const std::span raised(log.begin(), end);
        if (raised.empty())
            continue;
        const auto same = std::ranges::find_if(earlier.events,
                                               [raised](const auto& old) { return std::ranges::equal(*old, raised); });
        stored.events.push_back(same != earlier.events.end()
                                    ? *same
                                    : std::make_shared<const std::vector<Event>>(raised.begin(), raised.end()));
    }
    return stored;
}

Queues StoredQueues::whole() const
{
    Queues queues{{}, {}, eventRuns};
    for (const auto& group : commands)
        queues.commands.push_back(*group);
    for (const auto& log : events) {
        for (const Event& event : *log)
            queues.addEvent(event);
    }
    return queues;
}

} // namespace orrery::detail
