#pragma once

#include "ecs/Ecs.h"
#include "tests/bench/Contest.h"

#include <random>

/// What both sides of the core's benchmarks share.
namespace orrery::bench {

struct Velocity {
    float x = 0;
    float y = 0;
};
ORRERY_REFLECT(Velocity, x, y)

inline Position startOf(std::size_t number)
{
    return {static_cast<float>(number % 1000), static_cast<float>(number % 7)};
}

inline Velocity speedOf(std::size_t number)
{
    return {static_cast<float>(number % 3), 0.5F};
}

inline constexpr auto advance = [](Position& position, const Velocity& velocity) {
    position.x += velocity.x;
    position.y += velocity.y;
};

/// Adding these up gives the same sum in any order.
inline std::uint64_t digestOf(const Position& position)
{
    return RandomStream(std::bit_cast<std::uint64_t>(position)).next();
}

inline std::uint64_t digestOf(const Velocity& velocity)
{
    return RandomStream(~std::bit_cast<std::uint64_t>(velocity)).next();
}

inline std::uint64_t digestOfMovers(Registry& registry)
{
    std::uint64_t sum = 0;
    registry.query<const Position>().each([&sum](const Position& position) { sum += digestOf(position); });
    registry.query<const Velocity>().each([&sum](const Velocity& velocity) { sum += digestOf(velocity); });
    return sum;
}

/// Whether the entity of this number is among a random share of them.
inline bool isAmong(std::size_t number, std::uint64_t percent)
{
    return RandomStream(number).next() % 100 < percent;
}

/// All have a Position, and that share of them a Velocity.
inline std::vector<Entity> addMovers(Registry& registry, std::size_t count, std::uint64_t percent = 100)
{
    std::vector<Entity> entities(count);
    for (std::size_t i = 0; i < count; ++i)
        entities[i] = isAmong(i, percent) ? registry.spawn(startOf(i), speedOf(i)) : registry.spawn(startOf(i));
    return entities;
}

struct MoverArrays {
    explicit MoverArrays(std::size_t count) : positions(count), velocities(count)
    {
        for (std::size_t i = 0; i < count; ++i) {
            positions[i] = startOf(i);
            velocities[i] = speedOf(i);
        }
    }

    [[nodiscard]] std::uint64_t digest() const
    {
        std::uint64_t sum = 0;
        for (std::size_t i = 0; i < positions.size(); ++i)
            sum += digestOf(positions[i]) + digestOf(velocities[i]);
        return sum;
    }

    std::vector<Position> positions;
    std::vector<Velocity> velocities;
};

} // namespace orrery::bench
