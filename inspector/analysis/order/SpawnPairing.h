#pragma once

#include "ecs/history/Pairing.h"
#include "ecs/world/FrozenView.h"

namespace orrery {

/// Pairs the entities of two futures of `start`: those that it has by id, and the rest by their values and by what
/// refers to them. Empty if that comes to pairing all by id.
std::optional<Pairing> pairSpawned(const FrozenView& start, const FrozenView& one, const FrozenView& other,
                                   const std::stop_token& stop);

} // namespace orrery
