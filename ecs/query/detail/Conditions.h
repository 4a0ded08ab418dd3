#pragma once

#include "ecs/query/FieldRef.h"
#include "ecs/query/Filter.h"

namespace orrery::detail {

/// Checks a condition against the types, and turns it into a filter. Throws QueryError.
Filter compileCondition(const WorldView& world, const ConditionSyntax& condition, std::span<const TypeId> required);

} // namespace orrery::detail
