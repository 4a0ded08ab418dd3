#include "ecs/query/detail/RowCursor.h"

#include "ecs/detail/RegistryAccess.h"

namespace orrery::detail {

void RowWatchers::add(RowSet& rows)
{
    const std::scoped_lock lock(m_mutex);
    m_sets.push_back(&rows);
}

void RowWatchers::remove(RowSet& rows)
{
    const std::scoped_lock lock(m_mutex);
    std::erase(m_sets, &rows);
}

RowCursor::RowCursor(Registry& registry, Filter filter, RowSet candidates)
    : m_registry(registry), m_filter(std::move(filter)), m_candidates(std::move(candidates))
{
    advance();
    RegistryAccess::watchers(registry).add(m_candidates);
}

RowCursor::~RowCursor()
{
    RegistryAccess::watchers(m_registry).remove(m_candidates);
}

void RowCursor::advance()
{
    while (m_page < m_candidates.pages().size()) {
        const auto& [page, mask] = m_candidates.pages()[m_page];
        if (mask.empty()) {
            ++m_page;
            continue;
        }
        const auto word = static_cast<std::uint32_t>(std::countr_zero(mask.summary));
        m_index =
            (page * pageSize) + (word * wordBits) + static_cast<std::uint32_t>(std::countr_zero(mask.words[word]));
        m_candidates.erase(m_index);
        if (passes(m_registry, m_filter, m_index))
            return;
    }
    m_index = 0;
}

} // namespace orrery::detail
