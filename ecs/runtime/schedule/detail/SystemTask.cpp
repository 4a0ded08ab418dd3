#include "ecs/runtime/schedule/detail/SystemTask.h"

#include "ecs/runtime/detail/RegistryAccess.h"

namespace orrery::detail {
namespace {

/// Touches only the logs that the system may write, since other systems may be running.
void dropEventsFrom(std::uint64_t first, Registry& registry, const Access& access)
{
    std::vector<std::vector<Event>>& logs = RegistryAccess::queues(registry).events;
    for (const TypeId type : registry.schema().withRole(Role::Event)) {
        if (indexOf(type) < logs.size() && access.allows(registry.schema(), type, Use::Write))
            std::erase_if(logs[indexOf(type)], [first](const Event& event) { return event.order >= first; });
    }
}

} // namespace

void SystemTask::prepare(Registry& registry)
{
    Queues& queues = RegistryAccess::queues(registry);
    queues.events.resize(registry.schema().size());
    firstEvent = queues.reserveEventOrders();
}

void SystemTask::run(Registry& registry, std::chrono::steady_clock::time_point frameStart)
{
    SystemContext context{registry, info, registry.schedule().state().frame, record, frameStart};
    Scope scope(registry, &context, 0, firstEvent);
    std::optional<AccessGuard::Lock> lock;
    if (!info.access.exclusive)
        lock.emplace(RegistryAccess::guard(registry));

    record.name = info.name;
    record.time = timed(registry.schedule(), frameStart, [&] {
        const Scope::Entered entered(scope);
        record.failure = failureOf([&] { body(context); });
    });

    if (context.mainRows) {
        record.rows = context.mainRows->count();
        if (record.batches.empty() && record.rows != 0)
            record.batches.push_back({record.time, context.mainRows->whole(), context.mainRows});
    }
    queriesRun = std::move(context.queriesRun);
    log = std::move(context.log);
    shapes = std::move(context.shapes);
    // It may have written through references fetched long ago.
    if (info.access.exclusive && !info.isSync)
        RegistryAccess::tables(registry).markAllDirty();
    if (record.failure.empty())
        output = scope.takeOutput();
    else
        dropEventsFrom(firstEvent, registry, info.access);
}

} // namespace orrery::detail
