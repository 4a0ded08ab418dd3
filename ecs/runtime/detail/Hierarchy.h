#pragma once

#include "ecs/runtime/EntityTable.h"

#include <map>

namespace orrery::detail {

/// The Parent column, with the reverse index that cascades need.
class Hierarchy {
public:
    Hierarchy(Column& parents, const EntityTable& entities) : m_parents(parents), m_entities(entities) {}

    /// A null parent makes the child a root. Throws if the link would close a cycle.
    void link(Entity child, Entity parent);

    [[nodiscard]] bool hasChildren(Entity parent) const
    {
        return parent.index < m_isParent.size() && m_isParent[parent.index];
    }

    [[nodiscard]] bool isFlat() const { return m_links.empty(); }

    [[nodiscard]] std::vector<Entity> childrenOf(Entity parent) const;

    /// The root and everything below it, each entity before its descendants.
    [[nodiscard]] std::vector<Entity> subtree(Entity root) const;

    /// Call after the column was changed from outside.
    void reindex();

private:
    [[nodiscard]] Entity parentAt(EntityIndex index) const;
    void index(Entity parent, EntityIndex child);

    Column& m_parents;
    const EntityTable& m_entities;
    // For each living parent and word of indices, a bit for each child. Siblings are mostly neighbours.
    std::map<std::pair<EntityIndex, EntityIndex>, std::uint64_t> m_links;
    std::vector<bool> m_isParent; // By index; whether it is among the links.
};

} // namespace orrery::detail
