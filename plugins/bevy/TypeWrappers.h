#pragma once

#include "ecs/json/Tree.h"

namespace bevy {

/// Before 0.9 a component was a map: of its type's name to its value, or of "type" and a key such as "struct", with
/// each value inside wrapped likewise. Adds the bare value to `out`, and returns the type's name. Throws PathError.
std::string_view unwrapComponent(const orrery::Node& component, orrery::Tree& out);

} // namespace bevy
