#include "ecs/runtime/query/detail/SelectionCache.h"

#include "ecs/world/BuiltIns.h"

namespace orrery::detail {
namespace {

void addColumnsOf(const Filter& filter, const Tables& tables, std::vector<const Column*>& columns)
{
    if (filter.op == Filter::Op::Has || filter.op == Filter::Op::HasExactly) {
        columns.push_back(&tables[filter.type]);
        for (const Subtype& subtype : tables.subtypesOf(filter.type))
            columns.push_back(subtype.column);
    }
    for (const Filter& operand : filter.operands)
        addColumnsOf(operand, tables, columns);
}

/// Each of them only rises, so their sum changes when any does.
std::uint64_t presenceVersionOf(const std::vector<const Column*>& columns)
{
    std::uint64_t sum = 0;
    for (const Column* column : columns)
        sum += column->presenceVersion();
    return sum;
}

} // namespace

std::shared_ptr<const RowSet> SelectionCache::find(const TermPlan& plan, const Tables& tables)
{
    const std::scoped_lock lock(m_mutex);
    const auto found = m_entries.find(&plan);
    if (found == m_entries.end())
        return nullptr;
    Entry& entry = found->second;
    if (entry.typesVersion != tables.version() || entry.presenceVersion != presenceVersionOf(entry.columns))
        entry.rows.reset(); // The next ones can then take their memory.
    return entry.rows;
}

void SelectionCache::keep(const TermPlan& plan, const Tables& tables, const Filter& filter,
                          std::shared_ptr<const RowSet> rows)
{
    const std::scoped_lock lock(m_mutex);
    Entry& entry = m_entries[&plan];
    entry.columns = {&tables[intrinsic::alive], &tables[intrinsic::definition]};
    addColumnsOf(filter, tables, entry.columns);
    entry.typesVersion = tables.version();
    entry.presenceVersion = presenceVersionOf(entry.columns);
    entry.rows = std::move(rows);
}

} // namespace orrery::detail
