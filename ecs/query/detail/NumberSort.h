#pragma once

#include "ecs/query/detail/NumberColumn.h"

namespace orrery::detail {

/// What `sortRows` does, in time that grows only with the number of rows.
void sortByNumber(std::vector<EntityIndex>& rows, const WorldView& world, const NumberColumn& column, SortOrder order,
                  const std::stop_token& stop);

} // namespace orrery::detail
