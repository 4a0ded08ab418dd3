#pragma once

#include "ecs/query/detail/Search.h"

/// Says in words what decides a term or a condition for one entity.
namespace orrery::detail {

/// `before` are the steps that give its variables their entities.
std::string reasonFor(const WorldView& world, Entity entity, const Steps& steps, const Search::Guide& guide,
                      std::span<const Step* const> before, const Step& step);

} // namespace orrery::detail
