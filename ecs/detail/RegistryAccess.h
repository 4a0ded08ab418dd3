#pragma once

#include "ecs/Registry.h"

namespace orrery::detail {

/// The parts of a registry that queries, commands and the schedule work on, and that users should not.
class RegistryAccess {
public:
    static Tables& tables(Registry& registry) { return registry.m_tables; }
    static const EntityTable& entities(const Registry& registry) { return registry.m_entities; }
    static RowWatchers& watchers(Registry& registry) { return *registry.m_watchers; }
    static std::atomic<int>& structureLocks(Registry& registry) { return registry.m_structureLocks; }
    static Queues& queues(Registry& registry) { return registry.m_schedule.m_queues; }

    static std::optional<TypeId> lookUp(Registry& registry, const NativeType& native)
    {
        return registry.lookUp(native, Role::Component);
    }

    static TypeId registerNative(Registry& registry, const NativeType& native, Role role)
    {
        return registry.registerNative(native, role, {});
    }

    /// Registers the type, and throws if it does not fit the world's.
    static TypeId requireNative(Registry& registry, const NativeType& native, Role role)
    {
        return registry.requireNative(native, role);
    }
};

/// While one lives, creating, destroying, adding and removing throw.
class StructureLock {
public:
    explicit StructureLock(Registry& registry) : m_locks(RegistryAccess::structureLocks(registry)) { ++m_locks; }
    StructureLock(const StructureLock&) = delete;
    StructureLock& operator=(const StructureLock&) = delete;
    ~StructureLock() { --m_locks; }

private:
    std::atomic<int>& m_locks;
};

} // namespace orrery::detail
