#pragma once

#include "inspector/panels/query/QueryResult.h"

namespace orrery {

/// False for names, ids and the keys of groups.
bool canPlotColumn(const QueryResult& result, int column);

/// The query that plots a cell: a total with its groups, or that entity's value alone, whether it matches or not.
/// Empty if the column cannot be plotted, or the entity is gone.
std::string cellPlotQuery(const QueryResult& result, int column, Entity entity);

} // namespace orrery
