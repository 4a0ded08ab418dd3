#pragma once

#include "ecs/runtime/Registry.h"

namespace orrery::detail {

/// The parts of a registry that the rest of the library works on, and that its users should not.
class RegistryAccess {
public:
    /// Loops, loaders and recorders go through columns a page at a time, which no call for one entity allows.
    static Tables& tables(Registry& registry) { return registry.m_tables; }

    /// Whatever goes to the columns itself must make the checks that the registry would.
    static AccessGuard& guard(Registry& registry) { return registry.m_guard; }

    /// A query is a short-lived object, so what must outlast it is kept here.
    static QueryState& queries(Registry& registry) { return registry.m_queries; }

    /// Systems fill them from any thread, and world files and moments hold them.
    static Queues& queues(Registry& registry) { return registry.m_schedule.m_queues; }
};

} // namespace orrery::detail
