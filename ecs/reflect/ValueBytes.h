#pragma once

#include "ecs/reflect/Value.h"

namespace orrery::detail {

/// The binary serializer's format, which recordings use for what has no type.
std::string valuesToBytes(const Value::List& values);
Value::List valuesFromBytes(std::string_view bytes);

} // namespace orrery::detail
