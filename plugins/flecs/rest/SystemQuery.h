#pragma once

#include "ecs/world/SystemInfo.h"
#include "ecs/world/WorldView.h"

namespace flecs {

/// What a running game tells of one system's query.
class SystemQuery {
public:
    /// From the "query_info" of a reply.
    explicit SystemQuery(const orrery::Value& info);

    /// Sets the system's query, in Flecs's spelling, and the types of that world which it reads and writes. A term that
    /// cannot be evaluated there is published as such.
    void describe(orrery::SystemInfo& system, const orrery::WorldView& world) const;

private:
    void noteAccess(const orrery::Value& term);

    std::vector<std::string> m_terms; // A chain of alternatives is one, and so is a scope.
    std::vector<std::string> m_reads; // As Orrery names the types.
    std::vector<std::string> m_writes;
};

} // namespace flecs
