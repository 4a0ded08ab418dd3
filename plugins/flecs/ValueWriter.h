#pragma once

#include "ecs/reflect/Ref.h"

#include <functional>

namespace flecs {

/// JSON that Flecs reads back as the same value. `pathOf` spells an entity.
std::string flecsJson(const orrery::Ref& value, const std::function<std::string(orrery::Entity)>& pathOf);

} // namespace flecs
