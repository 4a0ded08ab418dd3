#pragma once

#include "ecs/query/detail/Search.h"

namespace orrery::detail {

/// The value of each part of a condition, for the entities that the search has.
std::string reasonFor(const Search& search, const Expression& condition);

// How explanations spell things.

std::string reasonLabel(const WorldView& world, Entity entity);
std::string reasonValue(const WorldView& world, const Value& value);

} // namespace orrery::detail
