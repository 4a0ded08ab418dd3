#pragma once

#include "ecs/reflect/Type.h"

/// A file spells NaN and the infinities as text, and inside an `any` no type tells that from real text. So there, text
/// that would read as one of them gets a backslash in front, as does text that would read as such an escape.
namespace orrery::detail {

/// Changes the parts of a value of that type that lie inside an `any`.
void escapeAnyTexts(const Type& type, Value& value);

Value unescapedAny(Value value);

} // namespace orrery::detail
