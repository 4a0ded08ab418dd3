#include "tests/bench/Targets.h"

#include <QApplication>
#include <QLoggingCategory>

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <map>

namespace orrery::bench {
namespace {

auto& sections()
{
    static std::map<int, std::pair<const char*, std::vector<Target> (*)()>> all;
    return all;
}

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
                m_samples[(name + '.').append(counter)].push_back(value);
        }
    }

    void Finalize() override
    {
        std::cout << std::setw(titleWidth + (2 * figureWidth)) << "At 10,000  Figure" << "  Target\n";
        for (const auto& [position, section] : sections()) {
            const char* heading = section.first;
            for (const Target& target : section.second()) {
                if (!figureOf(target))
                    continue;
                if (heading)
                    std::cout << '\n' << std::exchange(heading, nullptr) << '\n';
                print(target);
            }
        }
    }

private:
    static constexpr int titleWidth = 72;
    static constexpr int figureWidth = 8;

    void print(const Target& target)
    {
        Target smaller = target;
        for (std::string* name : {&smaller.measured, &smaller.against}) {
            const std::string_view size = "/million";
            if (const std::size_t place = name->find(size); place != std::string::npos)
                name->replace(place, size.size(), "/tenThousand");
        }
        std::cout << std::fixed << std::setprecision(2) << "  " << std::left << std::setw(titleWidth - 2)
                  << target.title << std::right << std::setw(figureWidth);
        if (const std::optional<double> figure =
                smaller.measured == target.measured || smaller.measured == smaller.against ? std::nullopt
                                                                                           : figureOf(smaller))
            std::cout << *figure;
        else
            std::cout << "";
        const double figure = figureOf(target).value_or(0);
        std::cout << std::setw(figureWidth) << figure;
        if (!target.limit)
            std::cout << std::setw(18) << "";
        else if (target.bound == Target::Bound::AtMost)
            std::cout << "  <=" << std::setw(6) << *target.limit << (figure <= *target.limit ? "  met   " : "  MISSED");
        else
            std::cout << "  >=" << std::setw(6) << *target.limit << (figure >= *target.limit ? "  met   " : "  MISSED");
        if (!target.against.empty())
            std::cout << std::setprecision(3) << "  " << median(target.measured) << " to " << median(target.against);
        std::cout << '\n';
    }

    std::optional<double> figureOf(const Target& target)
    {
        if (!m_samples.contains(target.measured) || (!target.against.empty() && !m_samples.contains(target.against)))
            return std::nullopt;
        return median(target.measured) / (target.against.empty() ? 1 : median(target.against));
    }

    double median(const std::string& key)
    {
        std::vector<double>& samples = m_samples.at(key);
        std::ranges::sort(samples);
        return samples[samples.size() / 2];
    }

    std::map<std::string, std::vector<double>> m_samples;
};

} // namespace

Section::Section(int position, const char* heading, std::vector<Target> (*targets)()) noexcept
{
    sections()[position] = {heading, targets};
}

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
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QLoggingCategory::setFilterRules("default.warning=false"); // It says which window features it lacks.
    const QApplication application(count, arguments.data());
#ifndef ORRERY_HAS_ENTT
    std::cerr << "EnTT was not found, so the comparisons with it are skipped.\n";
#endif
    orrery::bench::TargetReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
    benchmark::Shutdown();
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
