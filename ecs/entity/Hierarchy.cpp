#include "ecs/entity/Hierarchy.h"

#include "ecs/BuiltIns.h"
#include "ecs/Error.h"

namespace orrery::detail {

void Hierarchy::link(Entity child, Entity parent)
{
    if (child == parent || hasChildren(child)) {
        for (Entity ancestor = parent; m_entities.contains(ancestor); ancestor = parentAt(ancestor.index)) {
            if (ancestor == child) {
                throw Error("Cannot make entity " + toText(parent) + " the parent of entity " + toText(child) +
                            ": an entity cannot be its own ancestor.");
            }
        }
    }
    m_links.erase({parentAt(child.index).index, child.index});
    if (m_entities.contains(parent))
        m_links.emplace(parent.index, child.index);
    if (parent.isNull())
        m_parents.erase(child.index);
    else
        m_parents.emplace(child.index, [parent](void* target) { new (target) Parent{parent}; });
}

bool Hierarchy::hasChildren(Entity parent) const
{
    const auto link = m_links.lower_bound({parent.index, 0});
    return link != m_links.end() && link->first == parent.index;
}

std::vector<Entity> Hierarchy::childrenOf(Entity parent) const
{
    std::vector<Entity> children;
    for (auto link = m_links.lower_bound({parent.index, 0}); link != m_links.end() && link->first == parent.index;
         ++link)
        children.push_back(m_entities.at(link->second));
    return children;
}

std::vector<Entity> Hierarchy::subtree(Entity root) const
{
    std::vector<Entity> entities{root};
    for (std::size_t i = 0; i < entities.size(); ++i) {
        const std::vector<Entity> children = childrenOf(entities[i]);
        entities.insert(entities.end(), children.begin(), children.end());
    }
    return entities;
}

void Hierarchy::reindex()
{
    m_links.clear();
    m_parents.forEachIndex([this](EntityIndex child) {
        if (const Entity parent = parentAt(child); m_entities.contains(parent))
            m_links.emplace(parent.index, child);
    });
}

Entity Hierarchy::parentAt(EntityIndex index) const
{
    const auto* parent = static_cast<const Parent*>(m_parents.find(index));
    return parent ? parent->entity : Entity();
}

} // namespace orrery::detail
