#include "ecs/record/detail/ForeignColumn.h"

#include "ecs/Error.h"

#include <algorithm>
#include <cstring>

namespace orrery::detail {

ForeignColumn::ForeignColumn(Reader read, TypePtr type, std::size_t stride, Converter convert)
    : m_read(std::move(read)), m_type(std::move(type)), m_stride(stride), m_convert(std::move(convert))
{
}

const std::shared_ptr<const FrozenColumn>& ForeignColumn::capture()
{
    const PackedValues values = m_read();
    if (values.ids.size() != m_plannedIds.size() ||
        (!values.ids.empty() && std::memcmp(values.ids.data(), m_plannedIds.data(), values.ids.size()) != 0))
        plan(values);
    FrozenColumn::Pages pages = m_frozen->pages();
    pages.resize(m_plan.size());
    std::size_t count = 0;
    for (std::size_t page = 0; page < pages.size(); ++page) {
        pages[page] = m_plan[page].layout ? capturePage(values, m_plan[page], pages[page]) : nullptr;
        count += pages[page] ? pages[page]->valueCount() : 0;
    }
    if (pages != m_frozen->pages())
        m_frozen = std::make_shared<const FrozenColumn>(std::move(pages), count);
    return m_frozen;
}

void ForeignColumn::plan(const PackedValues& values)
{
    std::vector<EntityIndex> owners(values.count);
    if (!owners.empty())
        values.readOwners(values.ids.data(), owners);
    std::size_t pageCount = m_plan.size();
    for (const EntityIndex owner : owners) {
        if (owner > maxEntityIndex && owner != PackedValues::noOwner)
            throw Error("Cannot record an entity whose index is " + std::to_string(maxEntityIndex) + " or more.");
        pageCount = std::max<std::size_t>(pageCount, owner == PackedValues::noOwner ? 0 : pageOf(owner) + 1);
    }
    std::vector<PageMask> masks(pageCount);
    std::vector<std::uint32_t> positions(pageCount * pageSize);
    for (std::uint32_t position = 0; position < owners.size(); ++position) {
        if (const EntityIndex owner = owners[position]; owner != PackedValues::noOwner) {
            masks[pageOf(owner)].set(slotOf(owner));
            positions[owner] = position;
        }
    }
    m_plan.resize(pageCount);
    const std::uint32_t withinPage = (1U << values.pageBits) - 1;
    for (std::size_t page = 0; page < pageCount; ++page) {
        PagePlan& planned = m_plan[page];
        if (!planned.layout || planned.layout->mask != masks[page])
            planned.layout = masks[page].empty() ? nullptr : std::make_shared<const PageLayout>(masks[page]);
        std::vector<Stretch>& stretches = planned.stretches;
        stretches.clear();
        if (m_type->size == 0)
            continue;
        masks[page].forEachSlot([&](std::uint32_t slot) {
            const std::uint32_t position = positions[(page * pageSize) + slot];
            if (!stretches.empty() && stretches.back().position + stretches.back().count == position &&
                (position & withinPage) != 0)
                ++stretches.back().count;
            else
                stretches.push_back({position, 1});
        });
    }
    m_plannedIds.assign(values.ids.begin(), values.ids.end());
}

ForeignColumn::PagePtr ForeignColumn::capturePage(const PackedValues& values, const PagePlan& page,
                                                  const PagePtr& earlier) const
{
    const std::size_t size = m_type->size;
    const bool hasSameOwners = earlier && earlier->layout() == page.layout;
    if (hasSameOwners && (!m_convert || size == 0)) {
        const void* kept = earlier->values();
        if (std::ranges::all_of(page.stretches, [&](const Stretch& stretch) {
                const std::size_t bytes = stretch.count * size;
                return std::memcmp(std::exchange(kept, offsetBy(kept, bytes)), sourceOf(values, stretch), bytes) == 0;
            }))
            return earlier;
    }
    PagePtr fresh = std::make_shared<const FrozenPage>(m_type, page.layout, [&](void* target, std::size_t) {
        for (const Stretch& stretch : page.stretches) {
            const void* source = sourceOf(values, stretch);
            if (!m_convert)
                std::memcpy(target, source, stretch.count * size);
            for (std::size_t i = 0; m_convert && i < stretch.count; ++i)
                m_convert(offsetBy(source, i * m_stride), offsetBy(target, i * size));
            target = offsetBy(target, stretch.count * size);
        }
    });
    if (m_convert && hasSameOwners && identicalValues(*m_type, earlier->values(), fresh->values(), fresh->valueCount()))
        return earlier;
    return fresh;
}

const void* ForeignColumn::sourceOf(const PackedValues& values, const Stretch& stretch) const
{
    return offsetBy(values.pages[stretch.position >> values.pageBits],
                    (stretch.position & ((1U << values.pageBits) - 1)) * m_stride);
}

} // namespace orrery::detail
