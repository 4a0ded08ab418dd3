#pragma once

#include <benchmark/benchmark.h>

#include <optional>
#include <string>
#include <vector>

namespace orrery::bench {

/// One line of the table: the ratio of two medians, or one by itself. A median is named "benchmark" for its time, or
/// "benchmark.counter". Where the names have "/million", the line also shows those with "/tenThousand".
struct Target {
    enum class Bound : std::uint8_t { AtMost, AtLeast };

    std::string title;
    std::string measured;
    std::string against = {};
    std::optional<double> limit = {};
    Bound bound = Bound::AtMost;

    /// How many times faster one side of a contest is than another.
    static Target speedUp(std::string title, const std::string& contest, const std::string& side,
                          const std::string& rival, std::optional<double> least = {})
    {
        return {std::move(title), contest + "/million." + rival, contest + "/million." + side, least, Bound::AtLeast};
    }
};

/// A part of the table. Each file of benchmarks has one as a global, and they are printed in order of `position`.
struct Section {
    Section(int position, const char* heading, std::vector<Target> (*targets)()) noexcept;
};

} // namespace orrery::bench
