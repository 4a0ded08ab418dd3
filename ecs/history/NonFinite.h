#pragma once

#include "ecs/history/Blame.h"

namespace orrery {

/// Whether any part of the value is NaN or infinite.
bool holdsNonFinite(const Ref& value);

/// The paths to those parts.
std::vector<FieldPath> nonFinitePaths(const Ref& value);

/// The fields that are NaN or infinite in `after` and were not in `before`, which may be null. Lowest index first.
std::vector<Subject> newNonFinite(const FrozenView* before, const FrozenView& after);

} // namespace orrery
