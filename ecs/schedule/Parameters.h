#pragma once

// The parameters of a function system. Each declares what it touches, as do Query and Commands.
// A system that takes `Registry&` may do anything, and runs alone.

#include "ecs/detail/RegistryAccess.h"
#include "ecs/schedule/RandomStream.h"
#include "ecs/schedule/detail/Scope.h"

namespace orrery {
namespace detail {

template <class T>
void declareUse(SystemDeclaration& declaration, Role role)
{
    declaration.use(declaration.registerType<std::remove_const_t<T>>(role),
                    std::is_const_v<T> ? Use::Read : Use::Write);
}

template <class T>
class ComponentLookup {
public:
    explicit ComponentLookup(SystemContext& context) : m_registry(&context.registry) {}

    static void declare(SystemDeclaration& declaration) { declareUse<T>(declaration, Role::Component); }

    /// Null when the entity is dead or lacks the component.
    [[nodiscard]] T* find(Entity entity) const { return m_registry->find<T>(entity); }

private:
    Registry* m_registry;
};

template <class T>
class ResourceLookup {
public:
    explicit ResourceLookup(SystemContext& context) : m_registry(&context.registry), m_value(&m_registry->resource<T>())
    {
    }

    static void declare(SystemDeclaration& declaration) { declareUse<T>(declaration, Role::Resource); }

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

/// The events of one type raised so far in this frame.
template <Storable T>
class EventRead {
public:
    explicit EventRead(Registry& registry)
        : m_registry(&registry),
          m_type(detail::RegistryAccess::requireNative(registry, detail::nativeType<T>(), Role::Event))
    {
    }
    explicit EventRead(SystemContext& context) : EventRead(context.registry) {}

    static void declare(SystemDeclaration& declaration) { detail::declareUse<const T>(declaration, Role::Event); }

    /// Calls `visit(entity, event)` in the order they were raised.
    template <std::invocable<Entity, const T&> Visit>
    void each(const Visit& visit) const
    {
        const detail::Queues& queues = detail::RegistryAccess::queues(*m_registry);
        const std::size_t count = queues.eventsOf(m_type).size();
        for (std::size_t i = 0; i < count; ++i) {
            // Looked up afresh, because `visit` may raise more and move the log.
            const Event& event = queues.eventsOf(m_type)[i];
            visit(Entity(event.entity), *static_cast<const T*>(event.value->ref().data));
        }
    }

private:
    Registry* m_registry;
    TypeId m_type;
};

/// Raises events, inside batches too. They last until the next frame begins.
template <Storable T>
class EventWrite {
public:
    explicit EventWrite(Registry& registry)
        : m_registry(&registry),
          m_type(detail::RegistryAccess::requireNative(registry, detail::nativeType<T>(), Role::Event))
    {
    }
    explicit EventWrite(SystemContext& context) : EventWrite(context.registry) {}

    static void declare(SystemDeclaration& declaration) { detail::declareUse<T>(declaration, Role::Event); }

    /// Throws unless the entity is alive.
    void raise(Entity entity, T event = {}) const
    {
        detail::Scope::raise(*m_registry, m_type,
                             {entity, std::make_shared<const Box>(Box::movedFrom(typeOf<T>(), &event))});
    }

private:
    Registry* m_registry;
    TypeId m_type;
};

/// Random numbers that depend only on the world's seed, the frame, the system and an entity.
class Random {
public:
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
