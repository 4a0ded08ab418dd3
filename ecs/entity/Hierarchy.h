#pragma once

#include "ecs/entity/EntityTable.h"

#include <set>

namespace orrery::detail {

/// The Parent column, with the reverse index that cascades need.
class Hierarchy {
public:
    Hierarchy(Column& parents, const EntityTable& entities) : m_parents(parents), m_entities(entities) {}

    /// A null parent makes the child a root. Throws if the link would close a cycle.
    void link(Entity child, Entity parent);

    [[nodiscard]] bool hasChildren(Entity parent) const;
    [[nodiscard]] std::vector<Entity> childrenOf(Entity parent) const;

    /// The root and everything below it, each entity before its descendants.
    [[nodiscard]] std::vector<Entity> subtree(Entity root) const;

    /// Call after the column was changed from outside.
    void reindex();

private:
    [[nodiscard]] Entity parentAt(EntityIndex index) const;

    Column& m_parents;
    const EntityTable& m_entities;
    std::set<std::pair<EntityIndex, EntityIndex>> m_links; // (parent, child), for living parents
};

} // namespace orrery::detail
