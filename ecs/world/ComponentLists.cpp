#include "ecs/world/ComponentLists.h"

#include <numeric>

namespace orrery {

ComponentLists::ComponentLists(const WorldView& world) : m_world(world)
{
    const std::span<const TypeId> all = world.schema().withRole(Role::Component);
    m_types.assign(all.begin(), all.end());
}

std::span<const TypeId> ComponentLists::of(EntityIndex index)
{
    const auto [known, isNew] = m_pages.try_emplace(pageOf(index));
    Page& page = known->second;
    if (isNew)
        page = list(pageOf(index));
    const std::uint32_t first = page.starts[slotOf(index)];
    return std::span(page.types).subspan(first, page.starts[slotOf(index) + 1] - first);
}

ComponentLists::Page ComponentLists::list(PageIndex page) const
{
    std::vector<std::pair<TypeId, std::uint32_t>> values;
    for (const TypeId type : m_types) {
        if (const PageMask* mask = m_world.presence(type, page))
            mask->forEachSlot([&](std::uint32_t slot) { values.emplace_back(type, slot); });
    }
    Page lists{std::vector<std::uint32_t>(pageSize + 1), {}};
    for (const auto& [type, slot] : values)
        ++lists.starts[slot + 1];
    std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
    lists.types.resize(lists.starts.back());
    std::vector<std::uint32_t> next = lists.starts;
    for (const auto& [type, slot] : values)
        lists.types[next[slot]++] = type;
    return lists;
}

} // namespace orrery
