#pragma once

#include "inspector/panels/viewport/Canvas.h"

namespace orrery {

/// Across the screen in a view along an axis, and otherwise on the ground. It lies behind everything.
void paintGrid(Canvas& canvas);

/// The axes' names and numbers, which lie in front.
void paintAxes(Canvas& canvas);

} // namespace orrery
