#pragma once

#include "ecs/detail/RegistryAccess.h"
#include "ecs/schedule/detail/Scope.h"

namespace orrery {

/// Queues structural changes, which is legal anywhere: in systems, in batches and in `each`. They are applied at the
/// end of the frame, in system order and then row order. As a system's parameter it declares no access.
class Commands {
public:
    explicit Commands(Registry& registry) : m_registry(&registry) {}
    explicit Commands(SystemContext& context) : m_registry(&context.registry) {}

    static void declare(SystemDeclaration& /*declaration*/) {}

    /// Queues an entity with just these components, and returns its placeholder.
    template <Storable... Components>
    Entity spawn(Components... components)
    {
        const Entity placeholder = detail::Scope::submit(*m_registry, {Command::Action::Spawn, {}});
        (add(placeholder, std::move(components)), ...);
        return placeholder;
    }

    /// `Name` and `Parent` can be added too.
    template <Storable T>
    void add(Entity entity, T value = {})
    {
        submit<T>({Command::Action::Add, entity, {}, std::make_shared<Box>(Box::movedFrom(typeOf<T>(), &value))});
    }

    template <Storable T>
    void remove(Entity entity)
    {
        submit<T>({Command::Action::Remove, entity});
    }

    void destroy(Entity entity) { detail::Scope::submit(*m_registry, {Command::Action::Destroy, entity}); }

    void addValue(Entity entity, TypeId type, Box value)
    {
        detail::Scope::submit(*m_registry,
                              {Command::Action::Add, entity, type, std::make_shared<Box>(std::move(value))});
    }

    void removeType(Entity entity, TypeId type)
    {
        detail::Scope::submit(*m_registry, {Command::Action::Remove, entity, type});
    }

private:
    template <class T>
    void submit(Command command)
    {
        const detail::NativeType& native = detail::nativeType<T>();
        const detail::Tables& tables = detail::RegistryAccess::tables(*m_registry);
        if (const std::optional<TypeId> type =
                tables.isBound(native, Role::Component) ? tables.find(native, Role::Component) : std::nullopt)
            command.type = *type;
        else
            command.unregistered = &native;
        detail::Scope::submit(*m_registry, std::move(command));
    }

    Registry* m_registry;
};

} // namespace orrery
