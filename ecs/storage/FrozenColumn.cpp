#include "ecs/storage/FrozenColumn.h"

#include "ecs/storage/Column.h"

namespace orrery::detail {
namespace {

/// Calls `visit(values, count)` for each stretch of the page's values that is contiguous, until it returns false.
template <class Visit>
bool forEachStretch(const Column& column, PageIndex page, const PageMask& mask, const Visit& visit)
{
    const bool contiguous = column.pageArray(page) != nullptr;
    std::uint32_t start = 0;
    std::uint32_t length = 0;
    const auto flush = [&] { return length == 0 || visit(column.find((page * pageSize) + start), length); };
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

} // namespace

FrozenPage::FrozenPage(const Column& column, PageIndex page) : m_type(column.type()), m_mask(*column.presence(page))
{
    if (!m_type->copyable)
        return;
    int total = 0;
    for (std::uint32_t word = 0; word < pageWords; ++word) {
        m_valuesBeforeWord[word] = static_cast<std::uint16_t>(total);
        total += std::popcount(m_mask.words[word]);
    }
    m_values = allocateValues(*m_type, static_cast<std::size_t>(total));
    try {
        forEachStretch(column, page, m_mask, [this](const void* values, std::size_t count) {
            copyValues(*m_type, m_values.get() + (m_count * m_type->size), values, count);
            m_count += count;
            return true;
        });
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
    if (!m_values || !m_mask.test(slot))
        return nullptr;
    const std::uint32_t word = slot / wordBits;
    const auto rank = static_cast<std::size_t>(std::popcount(m_mask.words[word] & (PageMask::bit(slot) - 1)));
    return m_values.get() + ((m_valuesBeforeWord[word] + rank) * m_type->size);
}

bool FrozenPage::matches(const Column& column, PageIndex page) const
{
    if (!m_values || m_mask != *column.presence(page))
        return false;
    const std::byte* frozen = m_values.get();
    return forEachStretch(column, page, m_mask, [&](const void* values, std::size_t count) {
        return identicalValues(*m_type, std::exchange(frozen, frozen + (count * m_type->size)), values, count);
    });
}

} // namespace orrery::detail
