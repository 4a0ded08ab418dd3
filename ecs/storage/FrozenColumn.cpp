#include "ecs/storage/FrozenColumn.h"

#include "ecs/base/Caches.h"
#include "ecs/storage/Column.h"

namespace orrery::detail {
namespace {

/// Calls `visit(slot, count)` for each run of set bits, or for each bit alone, until it returns false.
template <class Visit>
bool forEachRun(const PageLayout& layout, bool contiguous, const Visit& visit)
{
    if (contiguous && layout.count == pageSize)
        return visit(0, pageSize);
    const PageMask& mask = layout.mask;
    std::uint32_t start = 0;
    std::uint32_t length = 0;
    const auto flush = [&] { return length == 0 || visit(start, length); };
    for (std::uint32_t word = 0; word < pageWords; ++word) {
        for (std::uint64_t bits = mask.words[word]; bits != 0;) {
            const auto first = static_cast<std::uint32_t>(std::countr_zero(bits));
            const auto ones = contiguous ? static_cast<std::uint32_t>(std::countr_one(bits >> first)) : 1U;
            const std::uint32_t slot = (word * wordBits) + first;
            if (!contiguous || slot != start + length) {
                if (!flush())
                    return false;
                start = slot;
                length = 0;
            }
            length += ones;
            bits = first + ones == wordBits ? 0 : bits & (~std::uint64_t{0} << (first + ones));
        }
    }
    return flush();
}

/// Calls `visit(values, count)` for each stretch of the page's values that is contiguous, until it returns false.
template <class Visit>
bool forEachStretch(const Column& column, PageIndex page, const PageLayout& layout, const Visit& visit)
{
    return forEachRun(layout, column.pageArray(page) != nullptr, [&](std::uint32_t slot, std::size_t count) {
        return visit(column.find((page * pageSize) + slot), count);
    });
}

} // namespace

PageLayout::PageLayout(const PageMask& holders) : mask(holders)
{
    for (std::uint32_t word = 0; word < pageWords; ++word) {
        valuesBeforeWord[word] = static_cast<std::uint16_t>(count);
        count += static_cast<std::size_t>(std::popcount(mask.words[word]));
    }
}

std::shared_ptr<const FrozenPage> FrozenPage::of(const Column& column, PageIndex page,
                                                 const std::shared_ptr<const FrozenPage>& earlier)
{
    const PageMask& mask = *column.presence(page);
    if (mask.empty())
        return nullptr;
    if (!earlier || earlier->mask() != mask)
        return std::make_shared<const FrozenPage>(column, page, std::make_shared<const PageLayout>(mask));
    return earlier->hasValuesOf(column, page) ? earlier
                                              : std::make_shared<const FrozenPage>(column, page, earlier->m_layout);
}

FrozenPage::FrozenPage(const Column& column, PageIndex page, LayoutPtr layout)
    : m_type(column.type()), m_layout(std::move(layout))
{
    if (!m_type->copyable)
        return;
    m_values = allocateValues(*m_type, m_layout->count);
    constexpr std::size_t largeColumn = std::size_t{2} << 20U;
    if (m_type->trivial && m_layout->count == pageSize && column.pageArray(page) &&
        column.count() * m_type->size >= largeColumn) {
        copyPastTheCache(m_values.get(), column.pageArray(page), pageSize * m_type->size);
        m_count = pageSize;
        return;
    }
    try {
        forEachStretch(column, page, *m_layout, [this](const void* values, std::size_t count) {
            copyValues(*m_type, m_values.get() + (m_count * m_type->size), values, count);
            m_count += count;
            return true;
        });
    } catch (...) {
        destroyValues(*m_type, m_values.get(), m_count);
        throw;
    }
}

FrozenPage::FrozenPage(TypePtr type, LayoutPtr layout, const std::function<void(void*, std::size_t)>& fill)
    : m_type(std::move(type)), m_layout(std::move(layout)), m_values(allocateValues(*m_type, m_layout->count))
{
    if (m_type->trivial && !m_type->lifetime && m_type->fullyVisible && m_type->unpadded)
        m_count = m_layout->count; // Every byte is about to be overwritten.
    try {
        for (; m_count < m_layout->count; ++m_count)
            constructValue(*m_type, m_values.get() + (m_count * m_type->size));
        fill(m_values.get(), m_count);
    } catch (...) {
        destroyValues(*m_type, m_values.get(), m_count);
        throw;
    }
}

FrozenPage::~FrozenPage()
{
    destroyValues(*m_type, m_values.get(), m_count);
}

const void* FrozenPage::find(std::uint32_t slot) const
{
    if (!m_values || !mask().test(slot))
        return nullptr;
    const std::uint32_t word = slot / wordBits;
    const auto rank = static_cast<std::size_t>(std::popcount(mask().words[word] & (PageMask::bit(slot) - 1)));
    return m_values.get() + ((m_layout->valuesBeforeWord[word] + rank) * m_type->size);
}

bool FrozenPage::hasValuesOf(const Column& column, PageIndex page, Unseen unseen) const
{
    if (!m_values)
        return false;
    const std::byte* frozen = m_values.get();
    return forEachStretch(column, page, *m_layout, [&](const void* values, std::size_t count) {
        return identicalValues(*m_type, std::exchange(frozen, frozen + (count * m_type->size)), values, count, unseen);
    });
}

void FrozenPage::spreadInto(std::byte* array) const
{
    const std::byte* frozen = m_values.get();
    forEachRun(*m_layout, true, [&](std::uint32_t slot, std::size_t count) {
        copyValues(*m_type, array + (slot * m_type->size), std::exchange(frozen, frozen + (count * m_type->size)),
                   count);
        return true;
    });
}

FrozenColumn::~FrozenColumn()
{
    // Those of an old moment left the cache long ago, and would be waited for one by one.
    for (const auto& page : m_pages)
        prefetch(page.get());
}

} // namespace orrery::detail
