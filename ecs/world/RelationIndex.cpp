#include "ecs/world/RelationIndex.h"

#include <algorithm>

namespace orrery {

RelationIndex::RelationIndex(std::vector<Link> links) : m_links(std::move(links))
{
    if (!std::ranges::is_sorted(m_links))
        std::ranges::sort(m_links);
}

RelationIndex RelationIndex::ofParents(const WorldView& world, std::span<const Entity> children)
{
    std::vector<Link> links;
    links.reserve(children.size());
    for (const Entity child : children)
        links.push_back({world.isAlive(world.parentOf(child)) ? world.parentOf(child) : Entity(), child});
    return RelationIndex(std::move(links));
}

std::span<const RelationIndex::Link> RelationIndex::linksTo(Entity target) const
{
    return std::ranges::equal_range(m_links, target, {}, &Link::target);
}

std::vector<Entity> RelationIndex::sourcesOf(Entity target) const
{
    std::vector<Entity> sources;
    std::ranges::transform(linksTo(target), std::back_inserter(sources), &Link::source);
    return sources;
}

} // namespace orrery
