#pragma once

#include "ecs/runtime/detail/RegistryAccess.h"

namespace orrery {

/// Every value of exactly one type, as (entity, component) pairs in ascending index. Ask for `const T` when only
/// reading. Valid until the world's types change.
template <class T>
class ComponentArray {
    static_assert(!std::same_as<T, Parent>, "Ask for const Parent, and change it with setParent or a command.");

public:
    using Component = detail::Accessed<T>;

    explicit ComponentArray(Registry& registry) : m_entities(&registry.resource<EntityTable>())
    {
        const detail::NativeType& native = detail::nativeType<std::remove_const_t<T>>();
        const std::optional<TypeId> type = detail::lookUpNative(registry, native, Role::Component);
        if (!type)
            throw Error("The world has no array of " + native.name + "; register the component first.");
        detail::RegistryAccess::guard(registry).check(*type, detail::useOf<T>);
        m_column = &detail::RegistryAccess::tables(registry)[*type];
    }

    [[nodiscard]] std::size_t size() const { return m_column->count(); }

    /// Null when absent. The fastest way to look up many entities, since the type is resolved only once.
    [[nodiscard]] Component* find(Entity entity) const
    {
        return m_entities->at(entity.index) == entity ? m_column->reach<Component>(entity.index) : nullptr;
    }

    class Iterator {
    public:
        explicit Iterator(const ComponentArray& array) : m_array(array), m_index(array.m_column->nextAfter(0)) {}

        std::pair<Entity, Component&> operator*() const
        {
            detail::Column& column = *m_array.m_column;
            void* value = std::is_const_v<Component> ? column.find(m_index) : column.modify(m_index);
            return {m_array.m_entities->at(m_index), *static_cast<Component*>(value)};
        }

        Iterator& operator++()
        {
            m_index = m_array.m_column->nextAfter(m_index);
            return *this;
        }

        bool operator==(std::default_sentinel_t /*end*/) const { return m_index == 0; }

    private:
        ComponentArray m_array;
        EntityIndex m_index;
    };

    [[nodiscard]] Iterator begin() const { return Iterator(*this); }
    [[nodiscard]] std::default_sentinel_t end() const { return {}; }

private:
    const EntityTable* m_entities;
    detail::Column* m_column = nullptr;
};

} // namespace orrery
