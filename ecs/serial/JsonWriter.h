#pragma once

#include "ecs/reflect/Value.h"

#include <functional>

namespace orrery {

/// Gives the number or string to write for an entity that is not null.
using EntitySpelling = std::function<Value(Entity)>;

/// JSON on one line. Numbers have the shortest digits that read back exactly, and NaN and infinities are strings.
/// Throws for text that is not UTF-8.
std::string toJson(const Value& value, const EntitySpelling& spelling = {});

} // namespace orrery
