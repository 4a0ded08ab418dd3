#pragma once

#include "plugins/bevy/RonEditor.h"

namespace bevy {

/// Makes the item's value spell another, by changing the smallest parts that differ.
void spliceValue(RonEditor& editor, const RonItem& item, const orrery::Value& value);

} // namespace bevy
