#include "ecs/runtime/schedule/Events.h"

namespace orrery::detail {
namespace {

/// The type and its subtypes, as far as they have a log.
std::vector<TypeId> readableLogs(Registry& registry, std::optional<TypeId> type)
{
    if (!type)
        return {};
    RegistryAccess::guard(registry).check(*type, Use::Read);
    std::vector<TypeId> family = registry.schema().familyOf(*type);
    std::erase_if(family,
                  [&](TypeId member) { return indexOf(member) >= RegistryAccess::queues(registry).events.size(); });
    return family;
}

} // namespace

std::vector<RaisedEvent> eventsAs(Registry& registry, const NativeType& type, std::optional<Entity> owner)
{
    const std::optional<TypeId> wanted = lookUpNative(registry, type, Role::Event);
    if (!wanted)
        return {};
    const std::vector<TypeId> family = readableLogs(registry, wanted);
    const Queues& queues = RegistryAccess::queues(registry);
    std::vector<Event> events;
    if (owner) {
        for (const TypeId member : family)
            registry.schedule().collectEvents(member, *owner, events);
        std::ranges::sort(events, {}, &Event::order);
    } else {
        events = queues.eventsOf(family);
    }

    const std::span<const Subtype> subtypes = RegistryAccess::tables(registry).nativeSubtypesOf(*wanted);
    std::vector<RaisedEvent> raised;
    for (const Event& event : events) {
        const auto subtype = std::ranges::find(subtypes, event.type, &Subtype::type);
        const std::size_t offset = subtype == subtypes.end() ? 0 : subtype->offset.value_or(0);
        raised.push_back({event.entity, {event.value, offsetBy(event.value->ref().data, offset)}});
    }
    return raised;
}

std::size_t countEvents(Registry& registry, const NativeType& type)
{
    std::size_t count = 0;
    for (const TypeId member : readableLogs(registry, lookUpNative(registry, type, Role::Event)))
        count += RegistryAccess::queues(registry).events[indexOf(member)].size();
    return count;
}

std::optional<TypeId> eventTypeToRaise(Registry& registry, const NativeType& type)
{
    if (const Scope* scope = Scope::current(registry);
        scope && scope->depth() != 0 && !RegistryAccess::tables(registry).isBound(type, Role::Event))
        return std::nullopt;
    return requireNative(registry, type, Role::Event);
}

} // namespace orrery::detail
