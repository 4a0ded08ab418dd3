#include "ecs/world/Prefabs.h"

#include "ecs/reflect/References.h"

#include <algorithm>
#include <ranges>

namespace orrery {

std::vector<InheritedComponent> inheritedComponents(const WorldView& world, Entity entity)
{
    return Inheritance(world).of(entity);
}

Inheritance::Inheritance(const WorldView& world) : m_world(world), m_links(world.schema().withMeaning(Meaning::Prefab))
{
    if (!m_links.empty())
        m_inheritable = world.schema().withMeaning(Meaning::Inherited);
}

std::vector<InheritedComponent> Inheritance::of(Entity entity)
{
    if (prefabsOf(entity).empty())
        return {};
    // Each is met twice: on the way up, and again once its prefabs are known. That also ends a cycle.
    std::vector<std::pair<Entity, bool>> waiting{{entity, false}};
    while (!waiting.empty()) {
        const auto [holder, isReturning] = waiting.back();
        waiting.pop_back();
        const std::vector<Entity> prefabs = prefabsOf(holder);
        if (isReturning) {
            m_offered[holder.index] = offeredBy(holder, prefabs);
        } else if (m_offered.try_emplace(holder.index).second) {
            waiting.emplace_back(holder, true);
            for (const Entity prefab : prefabs | std::views::reverse)
                waiting.emplace_back(prefab, false);
        }
    }
    std::vector<InheritedComponent> found = m_offered[entity.index];
    std::erase_if(found, [entity](const InheritedComponent& one) { return one.from == entity; });
    return found;
}

std::vector<Entity> Inheritance::prefabsOf(Entity entity) const
{
    std::vector<Entity> prefabs;
    for (const TypeId link : m_links)
        std::ranges::copy_if(referencesIn(m_world.valueOf(entity, link)), std::back_inserter(prefabs),
                             [this](Entity prefab) { return m_world.isAlive(prefab); });
    return prefabs;
}

std::vector<InheritedComponent> Inheritance::offeredBy(Entity holder, const std::vector<Entity>& prefabs)
{
    std::vector<InheritedComponent> offered;
    for (const TypeId type : m_inheritable) {
        if (m_world.hasAt(type, holder.index))
            offered.push_back({type, holder});
    }
    for (const Entity prefab : prefabs)
        std::ranges::copy(m_offered[prefab.index], std::back_inserter(offered));
    std::ranges::stable_sort(offered, {}, &InheritedComponent::type);
    offered.erase(std::ranges::unique(offered, {}, &InheritedComponent::type).begin(), offered.end());
    return offered;
}

} // namespace orrery
