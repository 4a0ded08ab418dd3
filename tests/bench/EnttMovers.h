#pragma once

#ifdef ORRERY_HAS_ENTT

#include "tests/bench/Movers.h"

#include <entt/entity/registry.hpp>

namespace orrery::bench {

inline std::vector<entt::entity> addMovers(entt::registry& registry, std::size_t count, std::uint64_t percent = 100)
{
    std::vector<entt::entity> entities(count);
    registry.create(entities.begin(), entities.end());
    for (std::size_t i = 0; i < count; ++i) {
        registry.emplace<Position>(entities[i], startOf(i));
        if (isAmong(i, percent))
            registry.emplace<Velocity>(entities[i], speedOf(i));
    }
    return entities;
}

inline std::uint64_t digestOfMovers(entt::registry& registry)
{
    std::uint64_t sum = 0;
    for (const Position& position : registry.storage<Position>())
        sum += digestOf(position);
    for (const Velocity& velocity : registry.storage<Velocity>())
        sum += digestOf(velocity);
    return sum;
}

} // namespace orrery::bench

#endif
