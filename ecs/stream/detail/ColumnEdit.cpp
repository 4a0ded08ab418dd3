#include "ecs/stream/detail/ColumnEdit.h"

#include "ecs/world/detail/Footprint.h"

namespace orrery::detail {
namespace {

/// How many values come before the slot, which may be the one past the last.
std::size_t rankIn(const PageLayout& layout, std::uint32_t slot)
{
    if (slot == pageSize)
        return layout.count;
    const std::uint64_t before = layout.mask.words[slot / wordBits] & (PageMask::bit(slot) - 1);
    return layout.valuesBeforeWord[slot / wordBits] + static_cast<std::size_t>(std::popcount(before));
}

} // namespace

void assignValues(const Type& type, void* target, const void* source, std::size_t count)
{
    destroyValues(type, target, count);
    try {
        copyValues(type, target, source, count);
    } catch (...) {
        for (std::size_t i = 0; i < count; ++i)
            constructValue(type, offsetBy(target, i * type.size)); // Their page will destroy them.
        throw;
    }
}

ColumnEdit::ColumnEdit(const TypePtr& type, const FrozenColumn& old, const RowSet& removed, const RowSet& written,
                       Allowance& allowance)
{
    std::vector<PageIndex> touched;
    for (const RowSet* slots : {&removed, &written})
        std::ranges::transform(slots->pages(), std::back_inserter(touched), &RowSet::Page::index);
    std::ranges::sort(touched);
    touched.erase(std::ranges::unique(touched).begin(), touched.end());
    const std::size_t pageCount = std::max<std::size_t>(old.pageCount(), touched.empty() ? 0 : touched.back() + 1);
    allowance.spend(sizeof(FrozenColumn) + (pageCount * sizeof(FrozenColumn::Pages::value_type)));
    FrozenColumn::Pages pages = old.pages();
    pages.resize(pageCount);
    std::size_t count = old.count();
    for (const PageIndex index : touched) {
        const FrozenPage* before = old.page(index);
        const PageMask writtenHere = written.maskOf(index);
        PageMask mask = before ? before->mask() : PageMask();
        if (removed.count() != 0)
            mask.subtract(removed.maskOf(index));
        mask.unite(writtenHere);
        const std::size_t countHere = mask.count();
        // A value that owns memory may take far more than its size.
        allowance.spend(sizeof(PageLayout) + (countHere * type->size));
        if (before && !type->trivial)
            allowance.spend(heapOfValues(*type, before->values(), before->valueCount()));
        count = count + countHere - (before ? before->layout()->count : 0);
        pages[index] = mask.empty() ? nullptr : editedPage(type, before, mask, writtenHere);
    }
    column = std::make_shared<const FrozenColumn>(std::move(pages), count);
}

std::shared_ptr<const FrozenPage> ColumnEdit::editedPage(const TypePtr& type, const FrozenPage* old,
                                                         const PageMask& mask, const PageMask& written)
{
    const FrozenPage::LayoutPtr layout =
        old && old->mask() == mask ? old->layout() : std::make_shared<const PageLayout>(mask);
    const std::size_t size = type->size;
    const auto fill = [&](void* values, std::size_t /*count*/) {
        if (size == 0)
            return;
        std::uint32_t from = 0;
        const auto carryOverUpTo = [&](std::uint32_t slot) {
            const std::size_t first = rankIn(*layout, std::min(from, slot));
            if (const std::size_t count = rankIn(*layout, slot) - first; count != 0)
                assignValues(*type, offsetBy(values, first * size),
                             offsetBy(old->values(), rankIn(*old->layout(), from) * size), count);
            from = slot + 1;
        };
        PageMask differing = mask;
        if (old)
            differing.toggle(old->mask());
        differing.forEachSlot([&](std::uint32_t slot) {
            if (old)
                carryOverUpTo(slot);
            if (mask.test(slot))
                newRows.push_back(offsetBy(values, rankIn(*layout, slot) * size));
        });
        if (old)
            carryOverUpTo(pageSize);
        forEachBit(written.summary, [&](std::uint32_t word) {
            std::size_t rank = layout->valuesBeforeWord[word];
            forEachBit(mask.words[word], [&](std::uint32_t bit) {
                if (((written.words[word] >> bit) & 1U) != 0)
                    rows.push_back(offsetBy(values, rank * size));
                ++rank;
            });
        });
    };
    return std::make_shared<const FrozenPage>(type, layout, fill);
}

} // namespace orrery::detail
