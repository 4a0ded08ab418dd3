#include "ecs/runtime/detail/Hierarchy.h"

#include "ecs/base/Error.h"
#include "ecs/world/BuiltIns.h"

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
    if (const Entity old = parentAt(child.index); !old.isNull()) {
        const auto siblings = m_links.find({old.index, child.index / wordBits});
        if (siblings != m_links.end())
            siblings->second &= ~PageMask::bit(child.index);
        if (siblings != m_links.end() && siblings->second == 0) {
            m_links.erase(siblings);
            const auto other = m_links.lower_bound({old.index, 0});
            m_isParent[old.index] = other != m_links.end() && other->first.first == old.index;
        }
    }
    index(parent, child.index);
    if (parent.isNull())
        m_parents.erase(child.index);
    else
        m_parents.emplace(child.index, [parent](void* target) { new (target) Parent{parent}; });
}

std::vector<Entity> Hierarchy::childrenOf(Entity parent) const
{
    std::vector<Entity> children;
    for (auto link = m_links.lower_bound({parent.index, 0}); link != m_links.end() && link->first.first == parent.index;
         ++link) {
        for (std::uint64_t bits = link->second; bits != 0; bits &= bits - 1)
            children.push_back(
                m_entities.at((link->first.second * wordBits) + static_cast<EntityIndex>(std::countr_zero(bits))));
    }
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
    m_isParent.clear();
    m_parents.forEachIndex([this](EntityIndex child) { index(parentAt(child), child); });
}

void Hierarchy::index(Entity parent, EntityIndex child)
{
    if (!m_entities.contains(parent))
        return;
    m_isParent.resize(std::max<std::size_t>(m_isParent.size(), parent.index + 1));
    m_links[{parent.index, child / wordBits}] |= PageMask::bit(child);
    m_isParent[parent.index] = true;
}

Entity Hierarchy::parentAt(EntityIndex index) const
{
    const auto* parent = static_cast<const Parent*>(m_parents.find(index));
    return parent ? parent->entity : Entity();
}

} // namespace orrery::detail
