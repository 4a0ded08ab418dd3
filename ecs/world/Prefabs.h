#pragma once

#include "ecs/world/WorldView.h"

#include <unordered_map>

namespace orrery {

struct InheritedComponent {
    TypeId type = {};
    Entity from;
};

/// Those that the entity does not own, each from the nearest prefab that does. In order of registration.
std::vector<InheritedComponent> inheritedComponents(const WorldView& world, Entity entity);

/// The same for many entities, which share the work on their prefabs. The world must outlive it, and not change.
class Inheritance {
public:
    explicit Inheritance(const WorldView& world);

    [[nodiscard]] std::vector<InheritedComponent> of(Entity entity);

private:
    [[nodiscard]] std::vector<Entity> prefabsOf(Entity entity) const;
    [[nodiscard]] std::vector<InheritedComponent> offeredBy(Entity holder, const std::vector<Entity>& prefabs);

    const WorldView& m_world;
    std::vector<TypeId> m_links;
    std::vector<TypeId> m_inheritable;
    std::unordered_map<EntityIndex, std::vector<InheritedComponent>> m_offered; // Its own too. In order of type.
};

} // namespace orrery
