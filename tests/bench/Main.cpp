#include "tests/bench/Targets.h"

#include <QCoreApplication>

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <map>

namespace orrery::bench {
namespace {

/// Keeps each repetition, and prints nothing until the end.
class TargetReporter final : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& /*context*/) override { return true; }

    void ReportRuns(const std::vector<Run>& runs) override
    {
        for (const Run& run : runs) {
            const std::string& name = run.run_name.function_name;
            if (run.run_type != Run::RT_Iteration)
                continue;
            m_samples[name].push_back(run.real_accumulated_time * 1000 / static_cast<double>(run.iterations));
            for (const auto& [counter, value] : run.counters)
                m_samples[counterKey(name, counter)].push_back(value);
        }
    }

    void Finalize() override
    {
        std::cout << std::fixed << std::setprecision(2) << std::left << std::setw(72) << "" << "Figure  Target\n";
        std::vector<Target> targets = historyTargets();
        std::ranges::copy(luaTargets(), std::back_inserter(targets));
        std::ranges::copy(loadTargets(), std::back_inserter(targets));
        for (const Target& target : targets) {
            const bool isCounter = m_samples.contains(counterKey(target.measured, target.against));
            if (!m_samples.contains(target.measured) || (!isCounter && !m_samples.contains(target.against)))
                continue;
            const double figure = isCounter ? median(counterKey(target.measured, target.against))
                                            : median(target.measured) / median(target.against);
            std::cout << std::left << std::setw(72) << target.title << std::right << std::setw(6) << figure
                      << (target.bound == Target::Bound::AtMost ? "  <=" : "  >=") << std::setw(6) << target.limit
                      << (target.isMetBy(figure) ? "  met   " : "  MISSED");
            if (!isCounter)
                std::cout << "  " << median(target.measured) << " ms to " << median(target.against) << " ms";
            std::cout << '\n';
        }
    }

private:
    static std::string counterKey(const std::string& name, const std::string& counter) { return name + '.' + counter; }

    double median(const std::string& key)
    {
        std::vector<double>& samples = m_samples.at(key);
        std::ranges::sort(samples);
        return samples[samples.size() / 2];
    }

    std::map<std::string, std::vector<double>> m_samples;
};

} // namespace
} // namespace orrery::bench

int main(int argc, char** argv)
try {
    // Interleaving spreads whatever else the machine is doing over both sides of each ratio.
    std::string interleaved = "--benchmark_enable_random_interleaving=true";
    std::vector<char*> arguments(argv, argv + argc);
    arguments.insert(arguments.begin() + 1, interleaved.data());
    auto count = static_cast<int>(arguments.size());
    benchmark::Initialize(&count, arguments.data());
    if (benchmark::ReportUnrecognizedArguments(count, arguments.data()))
        return 2;
    const QCoreApplication application(count, arguments.data());
    orrery::bench::TargetReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
    benchmark::Shutdown();
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
