#pragma once

#include "ecs/json/JsonText.h"

namespace flecs {

/// simdjson, with buffers of its own that the tree's texts point into.
orrery::JsonReader::QuickParser makeQuickParser();

} // namespace flecs
