#pragma once

#include <benchmark/benchmark.h>

#include <string>
#include <vector>

namespace orrery::bench {

/// One line of the table: a ratio of two benchmarks' median times, or a counter of one benchmark.
struct Target {
    enum class Bound : std::uint8_t { AtMost, AtLeast };

    std::string title;
    std::string measured;
    std::string against; ///< Another benchmark, or the name of one of this one's counters.
    double limit = 0;
    Bound bound = Bound::AtMost;

    [[nodiscard]] bool isMetBy(double figure) const
    {
        return bound == Bound::AtMost ? figure <= limit : figure >= limit;
    }
};

std::vector<Target> historyTargets();
std::vector<Target> luaTargets();
std::vector<Target> loadTargets();

} // namespace orrery::bench
