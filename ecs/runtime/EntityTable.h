#pragma once

#include "ecs/storage/Column.h"

#include <limits>
#include <span>

namespace orrery {

namespace detail {

/// Entities of one word of a mask, which can be worked on together.
struct Neighbours {
    std::span<const Entity> entities;
    PageIndex page = 0;
    std::uint32_t word = 0;
    std::uint64_t bits = 0;
    bool areAlive = false; ///< All of them.
};

} // namespace detail

/// The living ids. Every world has one as a read-only resource, and as a query term it yields ids, as `Entity` does.
/// Its state is two ordinary columns, so snapshots need no special case for it.
class EntityTable {
public:
    EntityTable(detail::Column& alive, detail::Column& generations) : m_alive(alive), m_generations(generations) {}

    [[nodiscard]] Entity at(EntityIndex index) const
    {
        const auto* generation = m_generations.reach<const std::uint32_t>(index);
        return {index, generation ? *generation : 0};
    }

    [[nodiscard]] bool contains(Entity entity) const { return m_alive.has(entity.index) && at(entity.index) == entity; }

    [[nodiscard]] std::size_t count() const { return m_alive.count(); }

    /// Takes the lowest free index.
    Entity create()
    {
        Entity entity = at(m_firstMaybeFree);
        if (m_alive.has(entity.index) || entity.generation == lastGeneration || entity.index > maxEntityIndex)
            entity = findFree();
        m_alive.insertTag(entity.index);
        m_firstMaybeFree = entity.index + 1;
        return entity;
    }

    /// As that many calls of `create` would, except that none is created if the world has no room for all.
    void createMany(std::span<Entity> entities);

    /// The first of the entities, and those after it that lie in the same word of a mask.
    [[nodiscard]] detail::Neighbours neighboursAt(std::span<const Entity> entities) const;

    /// They must be alive.
    void release(const detail::Neighbours& entities);

    void createAt(Entity entity);

    /// It must be alive.
    void release(Entity entity)
    {
        m_alive.erasePlain(*m_alive.pageAt(pageOf(entity.index)), entity.index);
        setGeneration(entity.index, entity.generation + 1);
        noteFree(entity.index);
    }

    /// Makes sure that a free index is next used with a later generation than this one.
    void retire(Entity entity);

    /// Call after the columns were changed from outside.
    void forgetFreeIndices()
    {
        m_firstMaybeFree = 1;
        m_fullPages = {};
    }

private:
    /// An index that has come to this one is never used again.
    static constexpr std::uint32_t lastGeneration = std::numeric_limits<std::uint32_t>::max();

    [[nodiscard]] Entity findFree();
    [[nodiscard]] std::optional<Entity> findFreeOn(PageIndex page) const;

    void noteFree(EntityIndex index)
    {
        m_firstMaybeFree = std::min(m_firstMaybeFree, index);
        m_fullPages[pageOf(index) / wordBits] &= ~PageMask::bit(pageOf(index));
    }

    void setGeneration(EntityIndex index, std::uint32_t generation)
    {
        if (auto* held = m_generations.reach<std::uint32_t, detail::Column::Dirty>(index))
            *held = generation;
        else if (generation != 0)
            m_generations.put(index, generation);
    }

    detail::Column& m_alive;
    detail::Column& m_generations;
    EntityIndex m_firstMaybeFree = 1;
    std::array<std::uint64_t, (pageOf(maxEntityIndex) / wordBits) + 1> m_fullPages{}; // A bit for each known to be so.
};

} // namespace orrery
