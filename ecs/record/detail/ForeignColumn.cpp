#include "ecs/record/detail/ForeignColumn.h"

#include "ecs/base/Error.h"

#include <algorithm>
#include <cstring>

namespace orrery::detail {
namespace {

/// Once entities have come and gone, most stretches are one value. A call of memcpy would cost several times the copy.
template <class Work>
auto withConstantSize(std::size_t size, const Work& work)
{
    switch (size) {
    case 4:
        return work(std::integral_constant<std::size_t, 4>());
    case 8:
        return work(std::integral_constant<std::size_t, 8>());
    case 12:
        return work(std::integral_constant<std::size_t, 12>());
    case 16:
        return work(std::integral_constant<std::size_t, 16>());
    default:
        return work(size);
    }
}

} // namespace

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
    if (hasSameOwners && (size == 0 || (!m_convert && hasSameBytes(values, page, earlier->values()))))
        return earlier;
    PagePtr fresh = std::make_shared<const FrozenPage>(m_type, page.layout, [&](void* target, std::size_t) {
        if (m_convert)
            convertInto(target, values, page);
        else
            copyInto(target, values, page);
    });
    if (m_convert && hasSameOwners && identicalValues(*m_type, earlier->values(), fresh->values(), fresh->valueCount()))
        return earlier;
    return fresh;
}

bool ForeignColumn::hasSameBytes(const PackedValues& values, const PagePlan& page, const void* kept) const
{
    return withConstantSize(m_type->size, [&](auto size) {
        return std::ranges::all_of(page.stretches, [&](const Stretch& stretch) {
            const void* old = std::exchange(kept, offsetBy(kept, stretch.count * size));
            const void* now = sourceOf(values, stretch);
            return stretch.count == 1 ? std::memcmp(old, now, size) == 0
                                      : std::memcmp(old, now, stretch.count * size) == 0;
        });
    });
}

void ForeignColumn::copyInto(void* target, const PackedValues& values, const PagePlan& page) const
{
    withConstantSize(m_type->size, [&](auto size) {
        for (void* next = target; const Stretch& stretch : page.stretches) {
            if (stretch.count == 1)
                std::memcpy(next, sourceOf(values, stretch), size);
            else
                std::memcpy(next, sourceOf(values, stretch), stretch.count * size);
            next = offsetBy(next, stretch.count * size);
        }
    });
}

void ForeignColumn::convertInto(void* target, const PackedValues& values, const PagePlan& page) const
{
    for (const Stretch& stretch : page.stretches) {
        for (std::size_t i = 0; i < stretch.count; ++i)
            m_convert(offsetBy(sourceOf(values, stretch), i * m_stride),
                      std::exchange(target, offsetBy(target, m_type->size)));
    }
}

const void* ForeignColumn::sourceOf(const PackedValues& values, const Stretch& stretch) const
{
    return offsetBy(values.pages[stretch.position >> values.pageBits],
                    (stretch.position & ((1U << values.pageBits) - 1)) * m_stride);
}

} // namespace orrery::detail
