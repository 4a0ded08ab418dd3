#pragma once

#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/runtime/schedule/detail/Scope.h"

namespace orrery {

namespace detail {

struct RaisedEvent {
    Entity entity;
    std::shared_ptr<const void> value;
};

/// Those of the type and its subtypes, each as a value of that type. With an owner, only that entity's.
std::vector<RaisedEvent> eventsAs(Registry& registry, const NativeType& type, std::optional<Entity> owner = {});
std::size_t countEvents(Registry& registry, const NativeType& type);
/// Registers the type. Empty inside a batch, which must leave that until it has ended.
std::optional<TypeId> eventTypeToRaise(Registry& registry, const NativeType& type);

} // namespace detail

/// The events of one type and its subtypes since the last refresh, in the order they were raised.
template <Storable T>
class EventRead {
public:
    explicit EventRead(Registry& registry) : m_registry(&registry) {}
    explicit EventRead(SystemContext& context) : EventRead(context.registry) {}

    static void declare(SystemDeclaration& declaration) { declaration.use<const T>(Role::Event); }

    [[nodiscard]] std::size_t count() const { return detail::countEvents(*m_registry, detail::nativeType<T>()); }

    /// Calls `visit(entity, event)` for those raised before the call.
    template <std::invocable<Entity, const T&> Visit>
    void each(Visit&& visit) const
    {
        for (const auto& [entity, event] : detail::eventsAs(*m_registry, detail::nativeType<T>()))
            visit(entity, *static_cast<const T*>(event.get()));
    }

    /// Those of one entity.
    [[nodiscard]] std::vector<std::shared_ptr<const T>> of(Entity owner) const
    {
        std::vector<std::shared_ptr<const T>> events;
        for (const detail::RaisedEvent& event : detail::eventsAs(*m_registry, detail::nativeType<T>(), owner))
            events.push_back(std::static_pointer_cast<const T>(event.value));
        return events;
    }

private:
    Registry* m_registry;
};

/// Raises events, inside batches too. They last until the next refresh.
template <Storable T>
class EventWrite {
public:
    explicit EventWrite(Registry& registry)
        : m_registry(&registry), m_type(detail::eventTypeToRaise(registry, detail::nativeType<T>()))
    {
    }
    explicit EventWrite(SystemContext& context) : EventWrite(context.registry) {}

    static void declare(SystemDeclaration& declaration) { declaration.use<T>(Role::Event); }

    /// Throws unless the entity is alive.
    void raise(Entity entity, T event = {}) const
    {
        detail::Scope::raise(
            *m_registry,
            {entity, m_type.value_or(TypeId()), std::make_shared<const Box>(Box::movedFrom(typeOf<T>(), &event))},
            m_type ? nullptr : &detail::nativeType<T>());
    }

private:
    Registry* m_registry;
    std::optional<TypeId> m_type;
};

} // namespace orrery
