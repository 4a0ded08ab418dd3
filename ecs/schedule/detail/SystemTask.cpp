#include "ecs/schedule/detail/SystemTask.h"

#include "ecs/detail/RegistryAccess.h"
#include "ecs/schedule/detail/Scope.h"

namespace orrery::detail {
namespace {

/// Remembers how long the event logs that a system may write were before it ran.
class EventMarks {
public:
    EventMarks(Registry& registry, const Access& access) : m_logs(RegistryAccess::queues(registry).events)
    {
        for (const TypeId type : access.exclusive ? registry.schema().withRole(Role::Event) : std::span(access.writes))
            m_sizes.emplace_back(indexOf(type), m_logs[indexOf(type)].size());
        m_knownLogs = m_logs.size();
    }

    void dropNewer()
    {
        for (const auto& [log, size] : m_sizes)
            m_logs[log].resize(size);
        if (m_logs.size() > m_knownLogs)
            m_logs.resize(m_knownLogs);
    }

private:
    std::vector<std::vector<Event>>& m_logs;
    std::vector<std::pair<std::size_t, std::size_t>> m_sizes;
    std::size_t m_knownLogs = 0;
};

} // namespace

void SystemTask::run(Registry& registry, std::chrono::steady_clock::time_point frameStart)
{
    SystemContext context{registry, *info, registry.schedule().state().frame, record, frameStart};
    Scope scope(registry, &context, 0);
    EventMarks events(registry, info->access);
    std::optional<StructureLock> lock;
    if (!info->access.exclusive)
        lock.emplace(registry);

    record.name = info->name;
    record.time = timed(registry.schedule().executor(), frameStart, [&] {
        try {
            const Scope::Entered entered(scope);
            system->run(context);
        } catch (const std::exception& error) {
            record.failure = *error.what() == '\0' ? "It threw an exception without a message." : error.what();
        } catch (...) {
            record.failure = "It threw something that is not a std::exception.";
        }
    });

    if (context.mainRows) {
        record.rows = context.mainRows->count();
        if (record.batches.empty() && record.rows != 0)
            record.batches.push_back({record.time, context.mainRows->whole(), context.mainRows});
    }
    // It may have written through references fetched long ago.
    if (info->access.exclusive)
        RegistryAccess::tables(registry).markAllDirty();
    if (record.failure.empty())
        commands = scope.takeCommands();
    else
        events.dropNewer();
}

} // namespace orrery::detail
