#pragma once

#include "ecs/query/detail/QueryCore.h"

#include <mutex>

namespace orrery::detail {

/// The candidate sets of the range-for loops in progress. A destroyed entity leaves them, so that an entity which
/// reuses its index is not visited.
class RowWatchers {
public:
    void add(RowSet& rows);
    void remove(RowSet& rows);

    /// Destroying is never concurrent with loops on other threads, so this takes no lock.
    void forget(EntityIndex index)
    {
        for (RowSet* rows : m_sets)
            rows->erase(index);
    }

private:
    std::mutex m_mutex;
    std::vector<RowSet*> m_sets;
};

/// Walks the rows that matched at the start, skipping those that no longer do when it gets there.
class RowCursor {
public:
    /// What a step has left out of date for whoever fetches the rows.
    enum class Stale : std::uint8_t { Nothing, Page, Types };

    /// It starts before the first row.
    explicit RowCursor(QueryCore query);
    RowCursor(const RowCursor&) = delete;
    RowCursor& operator=(const RowCursor&) = delete;
    ~RowCursor();

    [[nodiscard]] const QueryCore& query() const { return m_query; }

    /// 0 at the end.
    [[nodiscard]] EntityIndex index() const { return m_index; }

    Stale advance()
    {
        if (m_bits == 0 || m_rechecking || m_structureVersion != m_seenStructure)
            return advanceWithChecks();
        takeBit();
        return Stale::Nothing;
    }

    /// The current row failed a condition, so the system's trace must not count it.
    void reject() const
    {
        if (m_reported)
            m_reported->erase(m_index);
    }

private:
    void takeBit()
    {
        m_index = m_wordBase + static_cast<EntityIndex>(std::countr_zero(m_bits));
        m_bits &= m_bits - 1;
    }

    Stale advanceWithChecks();
    bool takeWord();

    QueryCore m_query;
    Filter m_filter;
    RowSet m_candidates;
    std::shared_ptr<RowSet> m_reported;
    const std::uint64_t& m_structureVersion;
    std::uint64_t m_seenStructure;
    std::uint64_t m_seenTypes;
    bool m_rechecking; // Until something changes, the candidates need no second look.
    std::size_t m_page = 0;
    std::uint32_t m_nextWord = 0;
    std::uint64_t m_bits = 0;
    EntityIndex m_wordBase = 0;
    EntityIndex m_index = 0;
};

} // namespace orrery::detail
