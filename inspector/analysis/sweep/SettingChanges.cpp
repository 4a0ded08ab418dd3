#include "inspector/analysis/sweep/SettingChanges.h"

#include "ecs/base/Text.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>

#include <algorithm>
#include <map>

namespace orrery {
namespace {

class SettingWords {
    Q_DECLARE_TR_FUNCTIONS(orrery::SettingWatch)
};

/// A system at two moments, with its places in the run order, counted from 1.
struct KeptSystem {
    const SystemInfo* before;
    const SystemInfo* after;
    std::size_t placeBefore;
    std::size_t placeAfter;
};

/// Those that both have, in the later order. None if the two share one arrangement, as most do.
std::vector<KeptSystem> keptSystems(const RecordedMoment& earlier, const RecordedMoment& later)
{
    if (earlier.state.schedule.arrangement == later.state.schedule.arrangement)
        return {};
    const std::vector<SystemInfo>& before = earlier.state.schedule.arrangement->systems;
    const std::vector<SystemInfo>& after = later.state.schedule.arrangement->systems;
    std::map<std::string_view, std::size_t> places;
    for (std::size_t i = 0; i < before.size(); ++i)
        places.emplace(before[i].name, i);
    std::vector<KeptSystem> kept;
    for (std::size_t i = 0; i < after.size(); ++i) {
        if (const auto found = places.find(after[i].name); found != places.end())
            kept.push_back({&before[found->second], &after[i], found->second + 1, i + 1});
    }
    return kept;
}

void noteChange(QStringList& lines, const QString& setting, const SystemInfo& system, const QString& from,
                const QString& to)
{
    if (from != to)
        lines << QString("%1: %2 → %3").arg(setting.arg(toQt(printable(system.name))), from, to);
}

void noteSettings(QStringList& lines, const SystemInfo& before, const SystemInfo& after)
{
    if (before.settings == after.settings)
        return;
    const auto note = [&](const QString& setting, const auto& textOf) {
        noteChange(lines, setting, after, textOf(before.settings), textOf(after.settings));
    };
    note(SettingWords::tr("Batch size of %1"),
         [](const SystemSettings& own) { return batchSizeText(own.batchSize.value_or(0)); });
    if (after.failure.empty()) { // A failure has a mark of its own.
        note("%1", [](const SystemSettings& own) {
            return own.enabled ? SettingWords::tr("enabled") : SettingWords::tr("disabled");
        });
    }
    note(SettingWords::tr("Phase of %1"), [](const SystemSettings& own) { return toQt(phaseName(own.phase)); });
    note(SettingWords::tr("Pace of %1"), [](const SystemSettings& own) {
        const QString text = paceText(own.pace, own.once);
        return text.isEmpty() ? SettingWords::tr("every turn") : text;
    });
}

/// Of one system that has moved past others, only that one is named.
void noteOrder(QStringList& lines, std::vector<KeptSystem> kept)
{
    // The order of a game's schedules is what was seen to run, and no setting.
    std::erase_if(kept, [](const KeptSystem& system) { return !system.after->schedule.empty(); });
    while (!std::ranges::is_sorted(kept, {}, &KeptSystem::placeBefore)) {
        const auto drop = std::ranges::is_sorted_until(kept, {}, &KeptSystem::placeBefore);
        const auto passedByLater = std::ranges::count_if(
            kept.begin(), drop, [&drop](const KeptSystem& one) { return one.placeBefore > drop->placeBefore; });
        const auto passedByEarlier = std::ranges::count_if(
            drop, kept.end(), [&drop](const KeptSystem& one) { return one.placeBefore < (drop - 1)->placeBefore; });
        const auto moved = passedByLater > passedByEarlier ? drop : drop - 1;
        lines << SettingWords::tr("Place of %1 in the order: %2 → %3")
                     .arg(toQt(printable(moved->after->name)), QString::number(moved->placeBefore),
                          QString::number(moved->placeAfter));
        kept.erase(moved);
    }
}

/// 0 where nothing ran, and in a game's frames, which only count the threads that have been seen so far.
unsigned threadSettingOf(const RecordedMoment& moment)
{
    const FrameTrace& trace = *moment.frameTrace;
    return trace.runs.empty() || trace.capture == Duration() ? 0 : trace.threadCount;
}

} // namespace

QString paceText(const std::optional<Pace>& pace, bool once)
{
    QStringList parts;
    if (once)
        parts << "once";
    if (pace && pace->rate != 1)
        parts << QString("1/%1").arg(pace->rate);
    if (pace && pace->interval != 0)
        parts << toQt(numberText(pace->interval)) + " s";
    return parts.join(", ");
}

QString batchSizeText(std::uint32_t size)
{
    return size == 0 ? SettingWords::tr("one batch") : QString::number(size);
}

bool isSplitAlike(const RecordedMoment& one, const RecordedMoment& other)
{
    return one.frameTrace->threadCount == other.frameTrace->threadCount &&
           std::ranges::all_of(keptSystems(one, other), [](const KeptSystem& system) {
               return system.before->settings.batchSize == system.after->settings.batchSize;
           });
}

QStringList SettingWatch::changesAt(const RecordedMoment& earlier, const RecordedMoment& moment)
{
    QStringList lines;
    if (const unsigned threads = threadSettingOf(moment); threads != 0) {
        const unsigned before = m_threads == 0 ? threadsUpTo(earlier) : m_threads;
        if (before != 0 && before != threads)
            lines << SettingWords::tr("Threads: %1 → %2").arg(before).arg(threads);
        m_threads = threads;
    }
    std::vector<KeptSystem> kept = keptSystems(earlier, moment);
    for (const KeptSystem& system : kept)
        noteSettings(lines, *system.before, *system.after);
    noteOrder(lines, std::move(kept));
    return lines;
}

unsigned SettingWatch::threadsUpTo(const RecordedMoment& moment) const
{
    unsigned threads = 0;
    m_timeline.scan({.interest = Interest::inFacts(),
                     .end = m_timeline.indexAt(moment.position) + 1,
                     .direction = Direction::Backwards},
                    [&threads](const MomentPtr& /*earlier*/, const MomentPtr& kept) {
                        threads = threadSettingOf(*kept);
                        return threads == 0;
                    });
    return threads;
}

} // namespace orrery
