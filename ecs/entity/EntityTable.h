#pragma once

#include "ecs/storage/Column.h"

namespace orrery {

/// The living ids. Every world has one as a read-only resource, and as a query term it yields ids, as `Entity` does.
/// Its state is two ordinary columns, so snapshots need no special case for it.
class EntityTable {
public:
    EntityTable(detail::Column& alive, detail::Column& generations) : m_alive(alive), m_generations(generations) {}

    [[nodiscard]] Entity at(EntityIndex index) const
    {
        const auto* generation = static_cast<const std::uint32_t*>(m_generations.find(index));
        return {index, generation ? *generation : 0};
    }

    [[nodiscard]] bool contains(Entity entity) const { return m_alive.has(entity.index) && at(entity.index) == entity; }

    [[nodiscard]] std::size_t count() const { return m_alive.count(); }

    /// Takes the lowest free index.
    Entity create();
    void createAt(Entity entity);
    void release(Entity entity);

    /// Makes sure that a free index is next used with a later generation than this one.
    void retire(Entity entity);

    /// Call after the columns were changed from outside.
    void forgetFreeIndices() { m_firstMaybeFree = 1; }

private:
    void setGeneration(EntityIndex index, std::uint32_t generation);

    detail::Column& m_alive;
    detail::Column& m_generations;
    EntityIndex m_firstMaybeFree = 1;
};

} // namespace orrery
