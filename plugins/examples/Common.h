#pragma once

#include "ecs/base/Error.h"
#include "ecs/reflect/Reflect.h"

#include <chrono>

/// The types that several examples have.
namespace examples {

struct Velocity {
    float x = 0;
    float y = 0;
};
ORRERY_REFLECT(Velocity, x, y)

/// Stands in for real work. Systems and batches that take no time all finish before a second thread has woken up.
struct Workload {
    std::uint32_t microsecondsPerRow = 20;

    void spendOnRow() const
    {
        constexpr std::uint32_t most = 10'000;
        if (microsecondsPerRow > most)
            throw orrery::Error("Workload.microsecondsPerRow is above " + std::to_string(most) +
                                "; lower it and enable the system again.");
        if (microsecondsPerRow == 0)
            return; // Even reading the clock is work.
        const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(microsecondsPerRow);
        while (std::chrono::steady_clock::now() < end) {
        }
    }
};
ORRERY_REFLECT(Workload, microsecondsPerRow)

} // namespace examples
