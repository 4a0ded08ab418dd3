#pragma once

#include "ecs/runtime/query/detail/QueryCore.h"

#include <mutex>

namespace orrery::detail {

/// The candidate sets of the range-for loops in progress. A destroyed entity leaves them, so that an entity which
/// reuses its index is not visited.
class RowWatchers {
public:
    void add(RowSet& rows);
    void remove(RowSet& rows);

    [[nodiscard]] bool empty() const { return m_sets.empty(); }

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

    /// Where a loop is. It may go on through `later` by itself while `structureVersion` is the `trusted` one.
    struct Place {
        EntityIndex index = 0;   ///< 0 at the end.
        std::uint64_t later = 0; ///< The candidates that follow it in its word.
        std::uint64_t trusted = 0;
        Stale stale = Stale::Nothing;
    };

    [[nodiscard]] const std::uint64_t& structureVersion() const { return m_structureVersion; }
    [[nodiscard]] Place advance(EntityIndex previous, std::uint64_t later);

    /// That row failed a condition, so the system's trace must not count it.
    void reject(EntityIndex index) const
    {
        if (m_reported)
            m_reported->erase(index);
    }

private:
    /// 0 at the end.
    std::uint64_t takeWord();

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

    EntityIndex m_wordBase = 0;
};

} // namespace orrery::detail
