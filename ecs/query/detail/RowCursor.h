#pragma once

#include "ecs/query/Filter.h"

#include <mutex>

namespace orrery {
class Registry;
} // namespace orrery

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
    RowCursor(Registry& registry, Filter filter, RowSet candidates);
    RowCursor(const RowCursor&) = delete;
    RowCursor& operator=(const RowCursor&) = delete;
    ~RowCursor();

    /// 0 at the end.
    [[nodiscard]] EntityIndex index() const { return m_index; }
    void advance();

private:
    Registry& m_registry;
    Filter m_filter;
    RowSet m_candidates;
    std::size_t m_page = 0;
    EntityIndex m_index = 0;
};

} // namespace orrery::detail
