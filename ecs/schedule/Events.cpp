#include "ecs/schedule/Events.h"

namespace orrery::detail {

std::vector<RaisedEvent> eventsAs(Registry& registry, const NativeType& type)
{
    const std::optional<TypeId> wanted = RegistryAccess::lookUp(registry, type, Role::Event);
    if (!wanted)
        return {};
    RegistryAccess::checkAccess(registry, *wanted, Use::Read);
    const std::span<const Subtype> subtypes = RegistryAccess::tables(registry).nativeSubtypesOf(*wanted);
    std::vector<RaisedEvent> raised;
    for (const Event& event : RegistryAccess::queues(registry).eventsOf(registry.schema().familyOf(*wanted))) {
        const auto subtype = std::ranges::find(subtypes, event.type, &Subtype::type);
        const std::size_t offset = subtype == subtypes.end() ? 0 : subtype->offset.value_or(0);
        raised.push_back({event.entity, {event.value, offsetBy(event.value->ref().data, offset)}});
    }
    return raised;
}

} // namespace orrery::detail
