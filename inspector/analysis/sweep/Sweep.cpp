#include "inspector/analysis/sweep/Sweep.h"

#include "ecs/base/Named.h"
#include "ecs/base/Text.h"
#include "inspector/analysis/Rerun.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

namespace orrery {
namespace {

constexpr std::size_t mostSweepRounds = 15;

class Sweeper {
public:
    Sweeper(const SnapshotPtr& world, const WorldHost& host, SweepQuestion question)
        : m_question(std::move(question)), m_rerun(*world, host)
    {
        m_report.world = world;
        m_report.system = m_question.system;
    }

    SweepReport run(const std::function<void(double)>& progress)
    {
        requireRunnable();
        findFirstRun();
        listPoints();
        warmUp();
        std::vector<std::size_t> order(m_report.points.size());
        std::iota(order.begin(), order.end(), 0);
        std::minstd_rand random(static_cast<unsigned>(order.size()));
        for (std::size_t round = 0; round < mostSweepRounds; ++round) {
            if (round >= SweepReport::fewestRounds && spent() >= m_question.usualTime)
                break;
            std::ranges::shuffle(order, random); // So that no setting always follows the same other.
            for (std::size_t done = 0; done < order.size(); ++done) {
                if (spent() >= m_question.mostTime)
                    return finished(round);
                measure(m_report.points[order[done]]);
                if (progress)
                    progress(shareDone(static_cast<double>(round) +
                                       (static_cast<double>(done + 1) / static_cast<double>(order.size()))));
            }
        }
        return finished(mostSweepRounds);
    }

private:
    [[nodiscard]] Duration spent() const { return std::chrono::steady_clock::now() - m_began; }
    [[nodiscard]] Schedule& schedule() { return m_rerun.registry().schedule(); }

    [[nodiscard]] double shareDone(double rounds) const
    {
        const auto shareOf = [this](Duration limit) { return milliseconds(spent()) / (milliseconds(limit) + 1e-6); };
        const double ofUsual = std::min(rounds / SweepReport::fewestRounds, shareOf(m_question.usualTime));
        return std::min(std::max({rounds / mostSweepRounds, ofUsual, shareOf(m_question.mostTime)}), 1.0);
    }

    void requireRunnable()
    {
        const SystemInfo* system = m_report.world->schedule().find(m_question.system);
        if (!system)
            throw Error("There is no system named " + detail::inQuotes(m_question.system) + " at this moment.");
        if (!system->problem.empty())
            throw Error(system->name + " cannot run: " + system->problem);
        if (!system->settings.enabled)
            throw Error(system->name + " is switched off.");
        if (const std::string reason = m_rerun.whyUnfaithful(*m_report.world); !reason.empty())
            throw Error("A sweep runs a copy of the world, and none can be made of this moment. " + reason);
        m_ownSize = system->settings.batchSize;
    }

    /// Runs a frame, and returns what the system threw in it, if anything.
    std::string runFrame()
    {
        for (const Failure& failure : m_rerun.runFrame()) {
            if (failure.source == Failure::Source::System && failure.system == m_question.system)
                return failure.message;
        }
        return {};
    }

    [[nodiscard]] const SystemRun* lastRun() { return detail::findNamed(schedule().trace().runs, m_question.system); }

    /// A system may wait for its pace, or for another to spawn its rows.
    void findFirstRun()
    {
        constexpr int mostFrames = 600;
        constexpr int mostEmptyRuns = 60;
        m_rerun.restore(*m_report.world);
        int emptyRuns = 0;
        for (int frame = 0; frame < mostFrames && emptyRuns < mostEmptyRuns; ++frame) {
            const SnapshotPtr before = m_rerun.registry().capture();
            if (const std::string failure = runFrame(); !failure.empty())
                throw Error(m_question.system + " fails: " + failure);
            if (const SystemRun* run = before->schedule().inFrame ? nullptr : lastRun()) {
                const std::size_t rows = rowsOf(*run);
                if (!m_start || rows != 0) {
                    m_start = before;
                    m_report.rows = rows;
                    m_frameTime = schedule().trace().duration;
                }
                if (rows != 0 || !hasQuery())
                    break;
                ++emptyRuns;
            }
            if (spent() >= m_question.mostTime / 4)
                break;
        }
        if (!m_start)
            throw Error(m_question.system +
                        " does not run in the frames that follow. Go to a moment shortly before it does.");
        m_report.firstFrame = m_start->schedule().frame + 1;
    }

    [[nodiscard]] bool hasQuery() const { return !m_report.world->schedule().find(m_question.system)->queries.empty(); }

    /// The loop that it splits need not be over its main query.
    static std::size_t rowsOf(const SystemRun& run)
    {
        std::size_t rows = run.rows;
        for (const BatchRun& batch : run.batches)
            rows = std::max<std::size_t>(rows, batch.rows ? batch.rows->count() : 0);
        return rows;
    }

    void listPoints()
    {
        m_report.isSplit = m_ownSize && hasQuery() && m_report.rows > 1;
        const std::uint32_t own = m_ownSize.value_or(0);
        m_report.batchSizes = m_report.isSplit ? batchSizesToTry(m_report.rows, own) : std::vector{own};
        m_report.threadCounts = threadCountsToTry(m_question.cores, m_question.threads);
        for (const unsigned threads : m_report.threadCounts) {
            m_executors[threads] = makeExecutor(threads);
            for (const std::uint32_t size : m_report.batchSizes)
                m_report.points.push_back({.batchSize = size, .threads = threads});
        }
        constexpr double mostFrames = 10;
        const auto runs = static_cast<double>(m_report.points.size() * SweepReport::fewestRounds);
        const double affordable = milliseconds(m_question.usualTime) / runs / (milliseconds(m_frameTime) + 1e-6);
        m_report.frames = static_cast<std::size_t>(std::clamp(affordable, 2.0, mostFrames));
    }

    /// Starts the threads, and has each compile the scripts.
    void warmUp()
    {
        for (const unsigned threads : m_report.threadCounts) {
            SweepPoint unused{.batchSize = m_report.batchSizes.front(), .threads = threads};
            if (spent() < m_question.mostTime / 2)
                measure(unused);
        }
    }

    void measure(SweepPoint& point)
    {
        if (!point.failure.empty())
            return;
        ScheduleState arranged = m_start->schedule();
        for (SystemInfo& system : arranged.systems) {
            if (m_report.isSplit && system.name == m_question.system)
                system.settings.batchSize = point.batchSize;
        }
        m_rerun.restore(*m_start, std::move(arranged));
        schedule().setExecutor(m_executors.at(point.threads));
        std::vector<double> own;
        std::vector<double> whole;
        for (std::size_t frame = 0; frame < m_report.frames; ++frame) {
            point.failure = runFrame();
            if (!point.failure.empty()) {
                point.times.clear();
                point.frameTimes.clear();
                return;
            }
            if (const SystemRun* run = lastRun()) {
                point.batches = frame == 0 ? run->batches.size() : point.batches;
                own.push_back(milliseconds(run->time.duration));
                whole.push_back(milliseconds(schedule().trace().duration));
            }
        }
        if (own.empty()) {
            point.failure = "It did not run.";
            return;
        }
        // The first frame after a restore finds its queries' matches anew, and its threads asleep.
        const std::size_t cold = own.size() > 1 ? 1 : 0;
        point.times.push_back(quantileOf(std::span(own).subspan(cold), 0.5));
        point.frameTimes.push_back(quantileOf(std::span(whole).subspan(cold), 0.5));
    }

    /// A round that was cut short would favour some settings, so it counts only if it is all that there is.
    SweepReport finished(std::size_t wholeRounds)
    {
        for (SweepPoint& point : m_report.points) {
            point.times.resize(std::min(point.times.size(), std::max<std::size_t>(wholeRounds, 1)));
            point.frameTimes.resize(point.times.size());
        }
        return std::move(m_report);
    }

    SweepQuestion m_question;
    std::chrono::steady_clock::time_point m_began = std::chrono::steady_clock::now();
    std::map<unsigned, std::shared_ptr<Executor>> m_executors;
    Rerun m_rerun;
    SweepReport m_report;
    std::optional<std::uint32_t> m_ownSize;
    SnapshotPtr m_start; // Just before the first frame that is timed.
    Duration m_frameTime{};
};

} // namespace

std::vector<std::uint32_t> batchSizesToTry(std::size_t rows, std::uint32_t current)
{
    constexpr std::size_t mostSizes = 9;
    std::set<std::uint32_t> sizes;
    for (std::size_t power = 1; power < rows; power *= 10) {
        for (const std::size_t size : {power, 2 * power, 5 * power}) {
            if (size < rows)
                sizes.insert(static_cast<std::uint32_t>(size));
        }
    }
    while (sizes.size() > mostSizes)
        sizes.erase(sizes.begin());
    if (current != 0)
        sizes.insert(current);
    std::vector<std::uint32_t> ordered(sizes.begin(), sizes.end());
    ordered.push_back(0);
    return ordered;
}

std::vector<unsigned> threadCountsToTry(unsigned cores, unsigned current)
{
    std::set<unsigned> counts{1, 2, cores, current};
    for (unsigned count = 4; count < cores; count *= 2)
        counts.insert(count);
    return {counts.begin(), counts.end()};
}

SweepReport sweepSettings(const SnapshotPtr& world, const WorldHost& host, const SweepQuestion& question,
                          const std::function<void(double)>& progress)
{
    return Sweeper(world, host, question).run(progress);
}

} // namespace orrery
