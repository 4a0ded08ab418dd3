#include "inspector/panels/memory/BitRows.h"

#include <QCoreApplication>

namespace orrery {

BitRows BitRows::ofLiving(SnapshotPtr world, const RowSet& living)
{
    BitRows picture{std::move(world)};
    picture.add({.label = QCoreApplication::translate("BitRows", "alive"), .bits = living});
    return picture;
}

void BitRows::add(BitRow row)
{
    if (!row.bits.pages().empty()) {
        const RowSet::Page& last = row.bits.pages().back();
        const auto word = static_cast<std::uint32_t>(std::bit_width(last.mask.summary)) - 1;
        end = std::max(end, (last.index * pageSize) + (word * wordBits) +
                                static_cast<EntityIndex>(std::bit_width(last.mask.words[word])));
    }
    rows.push_back(std::move(row));
}

std::size_t countBetween(const RowSet& bits, EntityIndex first, EntityIndex end)
{
    std::size_t count = 0;
    for (auto page = std::ranges::lower_bound(bits.pages(), pageOf(first), {}, &RowSet::Page::index);
         page != bits.pages().end() && page->index * pageSize < end; ++page) {
        const EntityIndex start = page->index * pageSize;
        const std::uint32_t last = std::min(end - start, pageSize);
        if (first <= start && last == pageSize) {
            count += page->mask.count();
            continue;
        }
        for (std::uint32_t slot = std::max(first, start) - start; slot < last;) {
            const std::uint32_t taken = std::min(wordBits - (slot % wordBits), last - slot);
            count += static_cast<std::size_t>(
                std::popcount((page->mask.words[slot / wordBits] >> (slot % wordBits)) << (wordBits - taken)));
            slot += taken;
        }
    }
    return count;
}

bool touchesPage(const RowSet& bits, PageIndex page)
{
    return std::ranges::binary_search(bits.pages(), page, {}, &RowSet::Page::index);
}

} // namespace orrery
