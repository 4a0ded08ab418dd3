#include "inspector/panels/timeline/FrameSummary.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QCoreApplication>

#include <algorithm>
#include <map>

namespace orrery {
namespace {

struct SummaryWords {
    Q_DECLARE_TR_FUNCTIONS(FrameSummary)
};

using TimesBySystem = std::map<std::string, double>;

TimesBySystem systemTimes(const FrameTrace& trace)
{
    TimesBySystem times;
    for (const SystemRun& run : trace.runs)
        times[run.name] += milliseconds(run.time.duration);
    return times;
}

double medianOf(std::vector<double> values)
{
    const auto middle = values.begin() + (std::ssize(values) / 2);
    std::ranges::nth_element(values, middle);
    return *middle;
}

std::vector<std::shared_ptr<const FrameTrace>> framesAround(const Timeline& timeline, std::size_t index)
{
    constexpr std::uint64_t reach = 15;
    const std::uint64_t frame = timeline.factsAt(index)->frame();
    std::vector<std::shared_ptr<const FrameTrace>> traces;
    const std::size_t last = timeline.indexAtFrame(frame + reach);
    for (std::size_t other = timeline.indexAtFrame(std::max(frame, reach) - reach) + 1; other <= last; ++other) {
        if (timeline.factsAt(other)->endsFrame() && timeline.factsAt(other)->frame() != frame)
            traces.push_back(timeline.factsAt(other)->trace());
    }
    return traces;
}

} // namespace

QString frameSummary(const Timeline& timeline, std::size_t index)
{
    const MomentPtr facts = timeline.factsAt(index);
    const RecordedMoment& moment = *facts;
    const std::shared_ptr<const FrameTrace> trace = moment.trace();
    const TimesBySystem times = systemTimes(*trace);
    if (times.empty())
        return {};
    const double whole = milliseconds(trace->duration);
    QString head = moment.inFrame() ? SummaryWords::tr("Frame %1 so far: %2") : SummaryWords::tr("Frame %1: %2");
    if (moment.cause.kind == Cause::Kind::Sample)
        head = SummaryWords::tr("Sample %1: a frame took %2");
    head = head.arg(moment.frame()).arg(timeText(whole));
    const auto& [slowest, longest] = *std::ranges::max_element(times, {}, &TimesBySystem::value_type::second);
    QString plain = SummaryWords::tr("%1. The slowest system was %2, with %3.")
                        .arg(head, toQt(printable(slowest)), timeText(longest));

    std::vector<double> wholes;
    std::map<std::string, std::vector<double>> usual;
    for (const std::shared_ptr<const FrameTrace>& other : framesAround(timeline, index)) {
        wholes.push_back(milliseconds(other->duration));
        TimesBySystem theirs = systemTimes(*other);
        for (const auto& [name, time] : times)
            usual[name].push_back(theirs[name]);
    }
    const double usualWhole = wholes.size() < 3 ? 0 : medianOf(wholes);
    if (usualWhole <= 0 || whole < usualWhole * 1.5)
        return plain;
    head = SummaryWords::tr("%1, %2 times the usual").arg(head).arg(whole / usualWhole, 0, 'f', 1);
    const auto excessOf = [&usual](const auto& own) { return own.second - medianOf(usual[own.first]); };
    const auto& worst = *std::ranges::max_element(times, {}, excessOf);
    double excess = 0;
    for (const auto& own : times)
        excess += excessOf(own);
    if (excess < (whole - usualWhole) / 2)
        return SummaryWords::tr("%1. Most of the extra time passed outside the systems.").arg(head);
    return SummaryWords::tr("%1. %2 took %3, and usually takes %4.")
        .arg(head, toQt(printable(worst.first)), timeText(worst.second), timeText(medianOf(usual[worst.first])));
}

} // namespace orrery
