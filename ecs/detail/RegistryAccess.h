#pragma once

#include "ecs/Registry.h"

namespace orrery::detail {

/// The parts of a registry that queries, commands and the schedule work on, and that users should not.
class RegistryAccess {
public:
    static Tables& tables(Registry& registry) { return registry.m_tables; }
    static RowWatchers& watchers(Registry& registry) { return *registry.m_watchers; }
    static PersistentQueries& persistent(Registry& registry) { return registry.m_persistent; }
    static SelectionCache& selections(Registry& registry) { return *registry.m_selections; }
    static std::atomic<int>& structureLocks(Registry& registry) { return registry.m_structureLocks; }
    static const std::uint64_t& structureVersion(const Registry& registry) { return registry.m_structureVersion; }
    static Queues& queues(Registry& registry) { return registry.m_schedule.m_queues; }
    static TaskRunner& tasks(Registry& registry) { return *registry.m_schedule.m_tasks; }

    static Duration& pausedTime(Registry& registry) { return registry.m_schedule.m_paused; }
    static Observer*& observer(Registry& registry) { return registry.m_schedule.m_observer; }
    static const std::shared_ptr<const WorldInfo>& sharedInfo(Registry& registry) { return registry.m_info.share(); }

    static void requireIdle(const Registry& registry, std::string_view action)
    {
        registry.m_schedule.requireIdle(action);
    }
    static bool isRunning(const Registry& registry) { return registry.m_schedule.m_running; }
    /// Like `Registry::restore`, unknown to the recorder.
    static void returnTo(Registry& registry, const Snapshot& snapshot) { registry.returnTo(snapshot, 0); }
    static EventIndex& eventIndex(Registry& registry) { return *registry.m_schedule.m_eventIndex; }
    static void beginChange(Registry& registry, std::string_view action) { registry.beginChange(action); }

    /// Throws inside a system that declares its access, unless it declared this.
    static void checkAccess(const Registry& registry, TypeId type, Use use) { registry.checkAccess(type, use); }

    static std::optional<TypeId> lookUp(Registry& registry, const NativeType& native, Role role)
    {
        return registry.lookUp(native, role);
    }

    static void* resourceAt(Registry& registry, const NativeType& native, Use use)
    {
        return registry.resourceAt(native, use);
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
