#pragma once

#include "ecs/runtime/Registry.h"

namespace orrery {

/// An id together with its registry, for code that is handed an entity and nothing else.
class EntityHandle {
public:
    EntityHandle(Registry& registry, Entity entity) : m_registry(&registry), m_entity(entity) {}

    [[nodiscard]] Registry& registry() const { return *m_registry; }
    [[nodiscard]] Entity id() const { return m_entity; }
    [[nodiscard]] bool isAlive() const { return m_registry->isAlive(m_entity); }

    template <class T>
    [[nodiscard]] auto* find() const
    {
        return m_registry->find<T>(m_entity);
    }

    template <class T>
    [[nodiscard]] auto& require() const
    {
        return m_registry->require<T>(m_entity);
    }

    /// The world's context of that name, or null.
    [[nodiscard]] Value context(std::string_view name) const { return m_registry->context(name); }

    /// Calls the method of that name on the one component that has it; see `TypeBuilder::method`.
    /// Throws if none or several do, or if the types of the arguments or the result are not exactly the method's.
    template <class Result = void, class... Arguments>
    [[nodiscard]] Result call(std::string_view method, Arguments&&... arguments) const
    {
        const auto invoke = [&](auto given) { return forward(method, given, typeid(Result)); };
        if constexpr (std::is_void_v<Result>)
            detail::withArguments(invoke, std::forward<Arguments>(arguments)...);
        else
            return std::any_cast<Result>(detail::withArguments(invoke, std::forward<Arguments>(arguments)...));
    }

private:
    [[nodiscard]] std::any forward(std::string_view method, std::span<const detail::Argument> arguments,
                                   const std::type_info& result) const;

    Registry* m_registry;
    Entity m_entity;
};

} // namespace orrery
