#include "inspector/sdk/Selection.h"

#include <algorithm>
#include <ranges>

namespace orrery {

Selection::Selection(std::vector<Entity> entities) : m_entities(std::move(entities))
{
    if (isLarge()) {
        const EntityIndex highest = std::ranges::max(m_entities, {}, &Entity::index).index;
        m_generationsPlusOne.resize(std::size_t{std::min(highest, maxEntityIndex)} + 1);
    }
    auto firstKept = m_entities.end();
    for (const Entity entity : std::views::reverse(m_entities)) {
        if (insert(entity))
            *--firstKept = entity;
    }
    m_entities.erase(m_entities.begin(), firstKept);
}

bool Selection::contains(Entity entity) const
{
    return (entity.index < m_generationsPlusOne.size() &&
            m_generationsPlusOne[entity.index] == std::uint64_t{entity.generation} + 1) ||
           m_others.contains(entity);
}

bool Selection::insert(Entity entity)
{
    if (entity.index < m_generationsPlusOne.size() && m_generationsPlusOne[entity.index] == 0) {
        m_generationsPlusOne[entity.index] = entity.generation + 1;
        return true;
    }
    return !contains(entity) && m_others.insert(entity).second;
}

} // namespace orrery
