#include "ecs/runtime/schedule/ScriptSupport.h"

#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/runtime/schedule/detail/Scope.h"
#include "ecs/world/Snapshot.h"

namespace orrery {

using detail::RegistryAccess;

ColumnAccess::ColumnAccess(Registry& registry, TypeId type, Use use) : m_use(use)
{
    RegistryAccess::guard(registry).check(type, use);
    for (const TypeId member : registry.schema().familyOf(type))
        m_columns.emplace_back(member, &RegistryAccess::tables(registry)[member]);
}

void raiseEvent(Registry& registry, Entity entity, TypeId type, Box value)
{
    const TypeInfo& info = registry.schema()[type];
    if (info.role != Role::Event || value.type() != info.type)
        throw Error("That value is not an event of the type " + info.name + '.');
    detail::Scope::raise(registry, {entity, type, std::make_shared<const Box>(std::move(value))});
}

std::vector<Event> eventsOf(Registry& registry, TypeId type)
{
    RegistryAccess::guard(registry).check(type, Use::Read);
    return RegistryAccess::queues(registry).eventsOf(registry.schema().familyOf(type));
}

SystemContext& runningSystem(Registry& registry)
{
    const detail::Scope* scope = detail::Scope::current(registry);
    if (!scope || !scope->system())
        throw Error("No system is running on this thread.");
    return *scope->system();
}

void forEachBatch(SystemContext& context, const std::shared_ptr<const RowSet>& rows, BatchOrder order,
                  const std::function<void(RowRange)>& body)
{
    context.mainRows = rows;
    if (context.info.settings.batchSize.value_or(0) != 0)
        detail::runInBatches(context.registry, rows, std::nullopt, body, order == BatchOrder::Serial);
    else if (rows->count() != 0)
        body(rows->whole());
}

bool pauseScript(SystemContext& context, const ScriptPlace& place, Value::Object locals)
{
    Registry& registry = context.registry;
    const auto start = std::chrono::steady_clock::now();
    detail::Tables& tables = RegistryAccess::tables(registry);
    auto world = std::make_shared<const Snapshot>(
        FrozenView(std::make_shared<const detail::FrozenTables>(tables.freeze()), registry.sharedInfo()),
        registry.schedule().state(), RegistryAccess::queues(registry),
        RegistryAccess::queries(registry).persistent.share());
    // The script goes on writing through the pointers that it has.
    for (const TypeId declared : context.info.access.writes) {
        for (const TypeId type : registry.schema().familyOf(declared))
            tables[type].markAllDirty();
    }
    const bool goesOn = registry.schedule().scriptDebugger()->pause(place, std::move(locals), std::move(world));
    registry.schedule().addPausedTime(std::chrono::steady_clock::now() - start);
    return goesOn;
}

} // namespace orrery
