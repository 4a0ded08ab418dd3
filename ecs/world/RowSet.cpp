#include "ecs/world/RowSet.h"

#include <utility>

namespace orrery {

void RowSet::append(PageIndex page, const PageMask& mask)
{
    if (mask.empty())
        return;
    m_pages.push_back({page, mask});
    m_count += mask.count();
}

void RowSet::erase(EntityIndex index)
{
    if (!contains(index))
        return;
    m_pages[firstPageFrom(index)].mask.reset(slotOf(index));
    --m_count;
}

RowSet RowSet::of(std::vector<EntityIndex> indices)
{
    std::ranges::sort(indices);
    RowSet rows;
    for (auto index = indices.begin(); index != indices.end();) {
        const PageIndex page = pageOf(*index);
        PageMask mask;
        for (; index != indices.end() && pageOf(*index) == page; ++index)
            mask.set(slotOf(*index));
        rows.append(page, mask);
    }
    return rows;
}

RowSet RowSet::without(const RowSet& other) const
{
    RowSet rows;
    for (Page page : m_pages) {
        const std::size_t i = other.firstPageFrom(page.index * pageSize);
        if (i < other.m_pages.size() && other.m_pages[i].index == page.index)
            page.mask.subtract(other.m_pages[i].mask);
        rows.append(page.index, page.mask);
    }
    return rows;
}

RowSet RowSet::within(const WorldView& world, TypeId type) const
{
    RowSet rows;
    for (Page page : m_pages) {
        if (const PageMask* holders = world.presence(type, page.index)) {
            page.mask.intersect(*holders);
            rows.append(page.index, page.mask);
        }
    }
    return rows;
}

bool RowSet::contains(EntityIndex index) const
{
    const std::size_t i = firstPageFrom(index);
    return i < m_pages.size() && m_pages[i].index == pageOf(index) && m_pages[i].mask.test(slotOf(index));
}

PageMask RowSet::maskOf(PageIndex page) const
{
    const std::size_t i = firstPageFrom(page * pageSize);
    return i < m_pages.size() && m_pages[i].index == page ? m_pages[i].mask : PageMask();
}

std::vector<EntityIndex> RowSet::indices() const
{
    std::vector<EntityIndex> all;
    all.reserve(m_count);
    forEach(whole(), [&all](EntityIndex index) { all.push_back(index); });
    return all;
}

std::vector<Entity> RowSet::entities(const WorldView& world) const
{
    std::vector<Entity> all;
    all.reserve(m_count);
    forEach(whole(), [&](EntityIndex index) { all.push_back(world.entityAt(index)); });
    return all;
}

RowRange RowSet::whole() const
{
    return {0, maxEntityIndex, m_count};
}

std::vector<RowRange> RowSet::split(std::size_t size) const
{
    std::vector<RowRange> ranges;
    if (size == 0)
        size = m_count;
    for (const Page& page : m_pages) {
        forEachBit(page.mask.summary, [&](std::uint32_t word) {
            const EntityIndex base = (page.index * pageSize) + (word * wordBits);
            for (std::uint64_t bits = page.mask.words[word]; bits != 0;) {
                if (ranges.empty() || ranges.back().count == size)
                    ranges.push_back({.first = base + static_cast<EntityIndex>(std::countr_zero(bits))});
                RowRange& range = ranges.back();
                std::uint64_t rest = 0;
                if (const std::size_t room = size - range.count; std::cmp_less(room, std::popcount(bits))) {
                    rest = bits;
                    for (std::size_t taken = 0; taken < room; ++taken)
                        rest &= rest - 1;
                }
                range.count += static_cast<std::size_t>(std::popcount(bits ^ rest));
                range.last = base + wordBits - 1 - static_cast<EntityIndex>(std::countl_zero(bits ^ rest));
                bits = rest;
            }
        });
    }
    return ranges;
}

std::size_t RowSet::firstPageFrom(EntityIndex index) const
{
    return static_cast<std::size_t>(std::ranges::lower_bound(m_pages, pageOf(index), {}, &Page::index) -
                                    m_pages.begin());
}

PageMask RowSet::clipped(const Page& page, RowRange range)
{
    constexpr std::uint64_t allBits = ~std::uint64_t{0};
    PageMask mask;
    const std::uint32_t first = page.index == pageOf(range.first) ? slotOf(range.first) : 0;
    const std::uint32_t last = page.index == pageOf(range.last) ? slotOf(range.last) : pageSize - 1;
    for (std::uint32_t word = first / wordBits; word <= last / wordBits; ++word)
        mask.words[word] = page.mask.words[word];
    mask.words[first / wordBits] &= allBits << (first % wordBits);
    mask.words[last / wordBits] &= allBits >> (wordBits - 1 - (last % wordBits));
    mask.summarise();
    return mask;
}

} // namespace orrery
