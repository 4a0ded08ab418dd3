#pragma once

#include "ecs/query/Filter.h"
#include "ecs/world/detail/Tables.h"

#include <mutex>
#include <unordered_map>

namespace orrery::detail {

struct TermPlan;

/// Keeps each typed query's matches until an entity comes or goes, or gains or loses one of the query's components.
class SelectionCache {
public:
    /// Null unless they still hold.
    [[nodiscard]] std::shared_ptr<const RowSet> find(const TermPlan& plan, const Tables& tables);

    /// The filter must not ask about rows.
    void keep(const TermPlan& plan, const Tables& tables, const Filter& filter, std::shared_ptr<const RowSet> rows);

private:
    struct Entry {
        std::shared_ptr<const RowSet> rows;
        std::vector<const Column*> columns;
        std::uint64_t typesVersion = 0;
        std::uint64_t presenceVersion = 0;
    };

    std::mutex m_mutex;
    std::unordered_map<const TermPlan*, Entry> m_entries;
};

} // namespace orrery::detail
