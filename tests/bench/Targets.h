#pragma once

#include <benchmark/benchmark.h>

#include <string>
#include <vector>

namespace orrery::bench {

/// One line of the table: a ratio of two benchmarks' median times, or a counter of one benchmark.
struct Target {
    std::string title;
    std::string measured;
    std::string against; ///< Another benchmark, or the name of one of this one's counters.
    double most = 0;
};

std::vector<Target> historyTargets();

} // namespace orrery::bench
