#pragma once

#include "ecs/query/detail/ExpressionCompiler.h"
#include "ecs/world/RowSet.h"

namespace orrery::detail {

/// Works out the columns for a query's matches. Where its variables have several solutions, the first counts.
/// Throws NoAnswer.
QueryTable tabulate(const CompiledSelection& selection, const Steps& steps, const WorldView& world, const RowSet& rows,
                    const std::stop_token& stop);

} // namespace orrery::detail
