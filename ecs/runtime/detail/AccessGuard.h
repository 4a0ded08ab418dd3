#pragma once

#include "ecs/world/Schema.h"
#include "ecs/world/WorldInfo.h"

#include <atomic>

namespace orrery::detail {

/// Refuses what may not be done to a registry just now. While a loop, a batch or a system that declares its access
/// holds a lock, creating, destroying, adding and removing throw, and so does touching a type that was not declared.
class AccessGuard {
public:
    class Lock {
    public:
        /// A negative count lifts that many.
        explicit Lock(AccessGuard& guard, int count = 1) : m_locks(guard.m_locks), m_count(count) { m_locks += count; }
        Lock(const Lock&) = delete;
        Lock& operator=(const Lock&) = delete;
        ~Lock() { m_locks -= m_count; }

    private:
        std::atomic<int>& m_locks;
        int m_count;
    };

    explicit AccessGuard(const Registry& registry) : m_registry(registry) {}

    [[nodiscard]] bool isLocked() const { return m_locks.load(std::memory_order_relaxed) != 0; }

    /// Rises with each structural change.
    [[nodiscard]] const std::uint64_t& version() const { return m_version; }
    void noteChange() { ++m_version; }

    /// Comes before every structural change.
    void beginChange(std::string_view action)
    {
        if (isLocked())
            throwLocked(action);
        noteChange();
    }

    void check(TypeId type, Use use) const
    {
        if (isLocked())
            requireDeclared(type, use);
    }

private:
    [[noreturn]] static void throwLocked(std::string_view action);
    void requireDeclared(TypeId type, Use use) const;

    const Registry& m_registry;
    std::atomic<int> m_locks = 0;
    std::uint64_t m_version = 0;
};

} // namespace orrery::detail
