#pragma once

#include "ecs/query/FieldRef.h"
#include "ecs/query/Filter.h"

namespace orrery::detail {

/// Compares a field with a constant for a page of rows at once, exactly as `compareValues` would for each.
/// Empty unless both are numbers, and the field is a NumberColumn.
Filter::PageTest rangeTest(const Schema& schema, const FieldRef& field, Comparison comparison, const Value& constant);

} // namespace orrery::detail
