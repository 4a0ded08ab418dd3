#pragma once

#include "ecs/world/WorldView.h"

namespace orrery {

/// Leads from the targets of links back to their sources: from a parent to its children, or from the target of a
/// relationship to the entities that have it.
class RelationIndex {
public:
    struct Link {
        Entity target;
        Entity source;

        friend auto operator<=>(const Link&, const Link&) = default;
    };

    explicit RelationIndex(std::vector<Link> links = {});

    /// Of these children. A null target stands for those without a living parent.
    static RelationIndex ofParents(const WorldView& world, std::span<const Entity> children);

    /// By target, and then by source.
    [[nodiscard]] std::span<const Link> links() const { return m_links; }
    [[nodiscard]] std::span<const Link> linksTo(Entity target) const;
    [[nodiscard]] std::vector<Entity> sourcesOf(Entity target) const;

private:
    std::vector<Link> m_links;
};

} // namespace orrery
