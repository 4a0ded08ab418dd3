#pragma once

// The parameters of a function system. Each declares what it touches, as do Query, Commands, EventRead, EventWrite
// and EntWrite.
// A system that takes `Registry&` may do anything, and runs alone.

#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/runtime/schedule/RandomStream.h"
#include "ecs/runtime/schedule/detail/Scope.h"

namespace orrery {
namespace detail {

template <class T>
class ComponentLookup {
public:
    explicit ComponentLookup(SystemContext& context) : m_registry(&context.registry) {}

    static void declare(SystemDeclaration& declaration) { declaration.use<T>(); }

    /// Null when the entity is dead or has neither the component nor a subtype.
    [[nodiscard]] auto* find(Entity entity) const { return m_registry->find<T>(entity); }

    /// Throws when absent.
    [[nodiscard]] auto& require(Entity entity) const { return m_registry->require<T>(entity); }

private:
    Registry* m_registry;
};

template <class T>
class ResourceLookup {
public:
    explicit ResourceLookup(SystemContext& context) : m_registry(&context.registry), m_value(&m_registry->resource<T>())
    {
    }

    static void declare(SystemDeclaration& declaration)
    {
        static_assert(!std::same_as<T, EntityTable>, "The entity table is read-only; use EntWrite or Commands.");
        // The entity table changes only where nothing else runs.
        if constexpr (!std::same_as<T, const EntityTable>)
            declaration.use<T>(Role::Resource);
    }

    T& operator*() const { return *operator->(); }

    T* operator->() const
    {
        if constexpr (!std::is_const_v<T>) {
            if (const Scope* scope = Scope::current(*m_registry); scope && scope->depth() != 0)
                throw Error("Cannot write the " + nativeType<T>().name +
                            " resource inside a batch; raise an event instead.");
        }
        return m_value;
    }

private:
    Registry* m_registry;
    T* m_value;
};

} // namespace detail

/// Looks up a component of any entity.
template <Storable T>
using Read = detail::ComponentLookup<const T>;

/// Looks up a component of any entity for writing. Batches that use it must keep to entities of their own.
template <Storable T>
using Write = detail::ComponentLookup<T>;

template <Storable T>
using ResRead = detail::ResourceLookup<const T>;

/// Cannot be used inside batches.
template <Storable T>
using ResWrite = detail::ResourceLookup<T>;

/// Random numbers that depend only on the world's seed, the frame, the system and an entity.
class Random {
public:
    static constexpr bool outlivesTheFrame = true;

    explicit Random(SystemContext& context) : m_key(context.registry.info().seed)
    {
        m_key = RandomStream::mixed(m_key, context.frame);
        for (const char letter : context.info.name)
            m_key = RandomStream::mixed(m_key, static_cast<unsigned char>(letter));
    }

    static void declare(SystemDeclaration& /*declaration*/) {}

    /// Asking twice for the same entity gives the same numbers twice.
    [[nodiscard]] RandomStream stream(Entity entity = {}) const
    {
        return RandomStream(RandomStream::mixed(RandomStream::mixed(m_key, entity.index), entity.generation));
    }

private:
    std::uint64_t m_key;
};

} // namespace orrery
