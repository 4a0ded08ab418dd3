#include "tests/bench/Contest.h"

#include "ecs/base/Error.h"

#include <algorithm>
#include <chrono>
#include <fstream>

namespace orrery::bench {

void compete(benchmark::State& state, const std::vector<Side>& sides, std::size_t passes)
{
    using Clock = std::chrono::steady_clock;
    std::vector<std::vector<double>> times(sides.size());
    for (std::size_t round = 0; state.KeepRunning(); ++round) {
        for (std::size_t turn = 0; turn < sides.size(); ++turn) {
            const std::size_t side = (round + turn) % sides.size();
            for (std::size_t pass = 0; pass <= passes; ++pass) {
                sides[side].prepare();
                const Clock::time_point start = Clock::now();
                sides[side].work();
                benchmark::ClobberMemory();
                if (pass != 0)
                    times[side].push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
            }
        }
    }
    const std::uint64_t expected = sides.front().digest();
    for (std::size_t side = 0; side < sides.size(); ++side) {
        if (sides[side].digest() != expected)
            throw Error(sides[side].name + " and " + sides.front().name + " have different results");
        std::ranges::sort(times[side]);
        state.counters[sides[side].name] = times[side][times[side].size() / 2];
    }
}

double statusBytes(const std::string& label)
{
    std::ifstream status("/proc/self/status");
    double kibibytes = 0;
    for (std::string word; status >> word && word != label;) {
    }
    status >> kibibytes;
    return kibibytes * 1024;
}

} // namespace orrery::bench
