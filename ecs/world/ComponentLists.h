#pragma once

#include "ecs/world/WorldView.h"

namespace orrery {

/// The components of many entities, at a cost that follows what they have and not how many types there are.
/// The world must outlive it, and not change.
class ComponentLists {
public:
    explicit ComponentLists(const WorldView& world);
    /// Only these types, in this order.
    ComponentLists(const WorldView& world, std::vector<TypeId> types) : m_world(world), m_types(std::move(types)) {}

    [[nodiscard]] std::span<const TypeId> of(EntityIndex index);

private:
    struct Page {
        std::vector<std::uint32_t> starts; ///< In `types`, for each slot and for the end.
        std::vector<TypeId> types;
    };

    [[nodiscard]] Page list(PageIndex page) const;

    const WorldView& m_world;
    std::vector<TypeId> m_types;
    std::map<PageIndex, Page> m_pages;
};

} // namespace orrery
