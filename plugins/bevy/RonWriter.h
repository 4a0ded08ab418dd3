#pragma once

#include "ecs/reflect/Ref.h"

#include <functional>

namespace bevy {

std::string ronString(std::string_view text);

/// Appends a value as RON, undoing the mapping that "plugins/bevy/Ron.h" describes. Its later lines are indented by
/// `indent` spaces and more. Throws for a name that RON cannot spell.
void appendRon(std::string& out, const orrery::Ref& value, std::size_t indent,
               const std::function<std::string(orrery::Entity)>& keyOf);

} // namespace bevy
