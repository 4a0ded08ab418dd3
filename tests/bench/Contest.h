#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>

namespace orrery::bench {

inline constexpr std::size_t million = 1'000'000;
inline constexpr std::size_t tenThousand = 10'000;

/// One way to do a piece of work.
struct Side {
    std::string name;
    std::function<void()> work;

    /// Of what the work has done so far. It must be the same for all sides.
    std::function<std::uint64_t()> digest;

    /// Comes before each `work`, and is not timed.
    std::function<void()> prepare = [] {};
};

/// In each iteration every side gets a turn, in rotating order: one pass that warms the caches, and then `passes` that
/// are timed. Each side's median milliseconds for a pass become the counter of its name.
void compete(benchmark::State& state, const std::vector<Side>& sides, std::size_t passes = 1);

/// Registers a benchmark that takes a number of entities.
#define ORRERY_AT_BOTH_SIZES(function, rounds)                                                                         \
    BENCHMARK_CAPTURE(function, tenThousand, tenThousand)->Iterations(rounds);                                         \
    BENCHMARK_CAPTURE(function, million, million)->Iterations(rounds)

/// A line of /proc/self/status, such as "VmRSS:", in bytes.
double statusBytes(const std::string& label);

} // namespace orrery::bench
