#pragma once

#include "ecs/json/Tree.h"

#include <functional>

namespace bevy {

/// A typed value as the tree that "plugins/bevy/Ron.h" describes, so without what guessing its type has added.
/// References stay entities. Throws for a variant that lacks something it must carry.
orrery::Value ronValue(const orrery::Ref& value);

void forEachEntityIn(orrery::Value& value, const std::function<void(orrery::Value& reference)>& visit);

/// Null unless the value stands for a map.
const orrery::Value::List* mapEntries(const orrery::Value& value);

/// Whether the text that was parsed as `written` is a spelling of the value.
bool spells(const orrery::Node& written, const orrery::Value& value);

} // namespace bevy
