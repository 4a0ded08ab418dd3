#include "ecs/runtime/query/detail/RowCursor.h"

#include "ecs/runtime/detail/RegistryAccess.h"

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

RowCursor::RowCursor(QueryCore query)
    : m_query(std::move(query)), m_filter(m_query.filter()), m_candidates(*m_query.select()),
      m_reported(std::make_shared<RowSet>()), m_structureVersion(RegistryAccess::guard(m_query.registry()).version()),
      m_seenStructure(m_structureVersion), m_seenTypes(RegistryAccess::tables(m_query.registry()).version()),
      m_rechecking(m_filter.asksRows())
{
    if (m_query.report(m_reported))
        *m_reported = m_candidates;
    else
        m_reported.reset();
    RegistryAccess::queries(m_query.registry()).watchers->add(m_candidates);
}

RowCursor::~RowCursor()
{
    RegistryAccess::queries(m_query.registry()).watchers->remove(m_candidates);
}

RowCursor::Place RowCursor::advance(EntityIndex previous, std::uint64_t later)
{
    Registry& registry = m_query.registry();

    Stale stale = Stale::Nothing;
    if (m_structureVersion != m_seenStructure) {
        m_rechecking = true;
        stale = Stale::Page;
        if (RegistryAccess::tables(registry).version() != m_seenTypes) {
            m_filter = m_query.filter();
            m_seenTypes = RegistryAccess::tables(registry).version();
            stale = Stale::Types;
        }
        m_seenStructure = m_structureVersion;
    }
    for (std::uint64_t bits = later != 0 ? later : takeWord(); bits != 0; bits = later != 0 ? later : takeWord()) {
        const EntityIndex index = m_wordBase + static_cast<EntityIndex>(std::countr_zero(bits));
        later = bits & (bits - 1);
        if (!m_rechecking || (m_candidates.contains(index) && registry.hasAt(intrinsic::alive, index) &&
                              passes(registry, m_filter, index))) {
            // The version only rises, so an earlier one is never trusted.
            return {index, later, m_seenStructure - (m_rechecking ? 1 : 0),
                    previous == 0 || pageOf(previous) != pageOf(index) ? std::max(stale, Stale::Page) : stale};
        }
    }
    return {};
}

std::uint64_t RowCursor::takeWord()
{
    for (; m_page < m_candidates.pages().size(); ++m_page, m_nextWord = 0) {
        const auto& [page, mask] = m_candidates.pages()[m_page];
        if (const std::uint64_t later = m_nextWord < pageWords ? mask.summary >> m_nextWord : 0; later != 0) {
            const std::uint32_t word = m_nextWord + static_cast<std::uint32_t>(std::countr_zero(later));

            m_wordBase = (page * pageSize) + (word * wordBits);
            m_nextWord = word + 1;
            return mask.words[word];
        }
    }
    return 0;
}

} // namespace orrery::detail
