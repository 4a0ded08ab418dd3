#pragma once

#include "ecs/reflect/Value.h"

#include <functional>

namespace orrery {

/// Gives the number or string to write for an entity that is not null.
using EntitySpelling = std::function<Value(Entity)>;

/// What becomes of text that is not UTF-8. Spelling it out suits what is shown, but would not read back the same.
enum class OddBytes : bool { Throw, SpellOut };

/// JSON on one line. Numbers have the shortest digits that read back exactly, and NaN and infinities are strings.
std::string toJson(const Value& value, const EntitySpelling& spelling = {}, OddBytes oddBytes = OddBytes::Throw);

/// With `\xE9` for each byte that is not part of any UTF-8.
std::string withOddBytesSpelled(std::string_view text);

} // namespace orrery
