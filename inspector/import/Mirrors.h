#pragma once

#include "ecs/world/WorldView.h"

namespace orrery {

class FrozenView;

/// The components in which another engine keeps an entity's name, parent and children. They stay ordinary components,
/// beside the name and parent that the world keeps itself.
class Mirrors {
public:
    explicit Mirrors(const Schema& schema);

    [[nodiscard]] bool empty() const { return m_names.empty() && m_parents.empty() && m_children.empty(); }

    /// What those components say; empty or null where the entity lacks them.
    [[nodiscard]] std::string nameOf(const WorldView& world, Entity entity) const;
    [[nodiscard]] Entity parentOf(const WorldView& world, Entity entity) const;
    [[nodiscard]] std::vector<Entity> childrenOf(const WorldView& world, Entity entity) const;

    /// Carries what has changed on either side since `before` over to the other. Throws for a cycle.
    void reconcile(const FrozenView& before, Registry& registry) const;

private:
    struct Part {
        TypeId type = {};
        FieldPath path;
    };

    static const Part* heldPart(const WorldView& world, const std::vector<Part>& parts, Entity entity);
    static void mirror(Registry& registry, const std::vector<Part>& parts, Entity entity, const Value& value,
                       bool mayAdd);
    void listAsChild(Registry& registry, Entity parent, Entity child, bool listed) const;
    void adoptListed(const FrozenView& before, Registry& registry, Entity parent) const;
    void reconcileEntity(const FrozenView& before, Registry& registry, Entity entity) const;

    std::vector<Part> m_names;
    std::vector<Part> m_parents;
    std::vector<Part> m_children;
};

} // namespace orrery
