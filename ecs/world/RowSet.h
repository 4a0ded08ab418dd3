#pragma once

#include "ecs/world/WorldView.h"

#include <algorithm>
#include <vector>

namespace orrery {

/// The rows of a set from `first` to `last`, both included.
struct RowRange {
    EntityIndex first = 0;
    EntityIndex last = 0;
    std::size_t count = 0;
};

/// The entity indices that matched a query, as masks.
class RowSet {
public:
    struct Page {
        PageIndex index = 0;
        PageMask mask;

        friend bool operator==(const Page&, const Page&) = default;
    };

    /// Pages must come in ascending order. Empty ones are left out.
    void append(PageIndex page, const PageMask& mask);
    void reserve(std::size_t pages) { m_pages.reserve(pages); }
    void erase(EntityIndex index);

    /// In any order.
    static RowSet of(std::vector<EntityIndex> indices);

    [[nodiscard]] RowSet without(const RowSet& other) const;

    /// The rows that have exactly this type.
    [[nodiscard]] RowSet within(const WorldView& world, TypeId type) const;

    [[nodiscard]] std::size_t count() const { return m_count; }
    [[nodiscard]] bool contains(EntityIndex index) const;
    [[nodiscard]] PageMask maskOf(PageIndex page) const;
    [[nodiscard]] const std::vector<Page>& pages() const { return m_pages; }
    [[nodiscard]] std::vector<EntityIndex> indices() const;
    [[nodiscard]] std::vector<Entity> entities(const WorldView& world) const;
    [[nodiscard]] RowRange whole() const;

    /// Consecutive ranges of `size` rows, the last holding the rest. Size 0 gives one range, and no rows none.
    [[nodiscard]] std::vector<RowRange> split(std::size_t size) const;

    template <class Keep>
    [[nodiscard]] RowSet filtered(const Keep& keep) const
    {
        RowSet kept;
        for (const Page& page : m_pages) {
            PageMask mask;
            page.mask.forEachSlot([&](std::uint32_t slot) {
                if (keep((page.index * pageSize) + slot))
                    mask.set(slot);
            });
            kept.append(page.index, mask);
        }
        return kept;
    }

    /// Calls `visit(page, mask)` for the rows within a range, a page at a time.
    template <class Visit>
    void forEachPage(RowRange range, const Visit& visit) const
    {
        for (std::size_t i = firstPageFrom(range.first); i < m_pages.size() && m_pages[i].index <= pageOf(range.last);
             ++i) {
            const Page& page = m_pages[i];
            if (page.index == pageOf(range.first) || page.index == pageOf(range.last))
                visit(page.index, clipped(page, range));
            else
                visit(page.index, page.mask);
        }
    }

    template <class Visit>
    void forEach(RowRange range, const Visit& visit) const
    {
        forEachPage(range, [&](PageIndex page, const PageMask& mask) {
            mask.forEachSlot([&](std::uint32_t slot) { visit((page * pageSize) + slot); });
        });
    }

    friend bool operator==(const RowSet&, const RowSet&) = default;

private:
    [[nodiscard]] std::size_t firstPageFrom(EntityIndex index) const;
    static PageMask clipped(const Page& page, RowRange range);

    std::vector<Page> m_pages;
    std::size_t m_count = 0;
};

} // namespace orrery
