#include "inspector/files/Histories.h"

#include "ecs/history/Recorder.h"
#include "ecs/stream/DiskStore.h"
#include "ecs/stream/Recording.h"

#include <QDir>
#include <QStandardPaths>

namespace orrery {
namespace {

/// Lists the first few among the warnings.
class FailureList {
public:
    explicit FailureList(std::vector<std::string>& warnings) : m_warnings(warnings) {}

    /// False once it is full.
    bool add(const RecordedMoment* earlier, const RecordedMoment& moment)
    {
        constexpr std::size_t mostListed = 20;
        for (const std::string& failure : moment.failuresSince(earlier)) {
            if (++m_count <= mostListed)
                m_warnings.push_back(failure);
            else if (m_count == mostListed + 1)
                m_warnings.emplace_back("there are more failures; \"orrery run\" lists them all");
        }
        return m_count <= mostListed;
    }

private:
    std::vector<std::string>& m_warnings;
    std::size_t m_count = 0;
};

History onDemand(Recording& recording, Budgets budgets, FailureList failures, const std::stop_token& stop)
{
    recording.setCache(budgets.memory / 4);
    recording.timeline().scan(
        {.interest = Interest::inFacts(Interest::Sign::Incident), .stop = stop},
        [&](const MomentPtr& earlier, const MomentPtr& moment) { return failures.add(earlier.get(), *moment); });
    History history(recording.timeline(), budgets.memory);
    history.setBudgets(budgets.memory, budgets.disk);
    return history;
}

History readWhole(FeedReader& reader, Budgets budgets, std::vector<std::string>& warnings, const std::stop_token& stop,
                  const std::function<void(double)>& onProgress)
{
    FailureList failures(warnings);
    MomentPtr moment = reader.next();
    History history = historyFrom(moment, budgets);
    history.setWaitsForStore(true);
    std::size_t count = 0;
    for (MomentPtr earlier; moment; earlier = std::exchange(moment, reader.next()), ++count) {
        throwIfStopped(stop);
        if (const double share = onProgress && count % 256 == 0 ? reader.state().share : 0; share > 0)
            onProgress(share);
        failures.add(earlier.get(), *moment);
        if (earlier)
            history.append(moment);
        if (const auto mark = std::ranges::find(reader.bookmarks, moment->position, &Mark::position);
            mark != reader.bookmarks.end())
            history.setBookmark(mark->position, mark->label);
    }
    history.settle(true);
    if (const std::size_t kept = history.timeline().size(); kept != count) {
        warnings.push_back(
            "the memory and disk budgets hold only " + std::to_string(kept) + " of the " + std::to_string(count) +
            " moments; raise one, or make a recording of it with \"orrery convert\", which needs neither");
    }
    return history;
}

} // namespace

History historyFrom(MomentPtr first, Budgets budgets)
{
    History history(std::move(first), budgets.memory);
    // Not the folder for temporary files, which is often in memory itself.
    const QDir cache(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation));
    history.setStore(makeDiskStore(cache.filesystemAbsolutePath() / "orrery"), budgets.disk);
    return history;
}

History historyOf(LoadedWorld& loaded, Budgets budgets, const std::stop_token& stop,
                  const std::function<void(double)>& onProgress)
{
    if (!loaded.recording)
        return History(Recorder(*loaded.registry).latest(), budgets.memory);
    std::vector<std::string>& warnings = loaded.report->warnings;
    const std::shared_ptr<Recording> packed = loaded.recording->packed();
    History history = packed ? onDemand(*packed, budgets, FailureList(warnings), stop)
                             : readWhole(*loaded.recording, budgets, warnings, stop, onProgress);
    if (std::string problem = loaded.recording->state().problem; !problem.empty())
        warnings.push_back(std::move(problem));
    return history;
}

} // namespace orrery
