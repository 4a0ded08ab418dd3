#pragma once

namespace orrery::detail {

/// For work that must give way to the window and the simulation, but never starve.
void lowerPriorityOfThisThread();

} // namespace orrery::detail
