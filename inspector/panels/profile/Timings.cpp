#include "inspector/panels/profile/Timings.h"

#include "ecs/base/Error.h"
#include "inspector/analysis/sweep/SettingChanges.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace orrery {
namespace {

/// The last moment of each, newest first.
std::vector<MomentPtr> timedFrames(const Moment& moment, const std::optional<FrameRange>& range,
                                   const std::stop_token& stop)
{
    constexpr std::uint64_t span = 600;
    const Timeline& timeline = moment.timeline;
    const std::size_t newest = range ? timeline.indexAtFrame(range->last) : moment.index;
    const std::uint64_t first = range ? range->first : std::max(moment.recorded()->frame(), span) - span + 1;
    const std::uint64_t newestPosition = timeline.positionAt(newest);
    const std::size_t oldest = first == 0 ? 1 : timeline.indexAtFrame(first - 1) + 1;
    std::vector<MomentPtr> frames;
    timeline.scan({Interest::inFacts(), oldest, newest + 1, Direction::Backwards, stop},
                  [&](const MomentPtr&, const MomentPtr& kept) {
                      if (!kept->endsFrame() && (kept->position != newestPosition || !kept->inFrame()))
                          return true;
                      // Someone who tries batch sizes or thread counts needs figures of the present ones alone.
                      if (!range && !frames.empty() && !isSplitAlike(*kept, *frames.front()))
                          return false;
                      frames.push_back(kept);
                      return true;
                  });
    return frames;
}

} // namespace

TimeFigures TimeFigures::of(std::vector<double> times)
{
    const double last = times.back();
    std::ranges::sort(times);
    const std::size_t nearestRank = ((times.size() * 95) + 99) / 100;
    return {last, std::reduce(times.begin(), times.end()) / static_cast<double>(times.size()), times[nearestRank - 1],
            times.back()};
}

Timings Timings::of(const Moment& moment, const std::optional<FrameRange>& range, const std::stop_token& stop)
{
    const std::vector<MomentPtr> frames = timedFrames(moment, range, stop);
    std::map<std::string, std::pair<const RecordedMoment*, std::vector<double>>> times;
    std::vector<double> whole;
    std::vector<double> recording;
    for (const MomentPtr& end : std::views::reverse(frames)) {
        throwIfStopped(stop);
        const std::shared_ptr<const FrameTrace> trace = end->trace();
        for (const SystemRun& run : trace->runs) {
            // A system that was also run by hand has both runs in one figure.
            auto& [latest, own] = times[run.name];
            if (std::exchange(latest, end.get()) != end.get())
                own.push_back(0);
            own.back() += milliseconds(run.time.duration);
        }
        if (!end->inFrame()) {
            whole.push_back(milliseconds(trace->duration));
            if (end->cause.kind != Cause::Kind::Sample) // What sampling costs the game is not known.
                recording.push_back(milliseconds(trace->capture));
        }
    }
    Timings timings;
    timings.frameCount = frames.size();
    for (auto& [name, own] : times)
        timings.systems[name] = TimeFigures::of(std::move(own.second));
    if (!whole.empty())
        timings.wholeFrame = TimeFigures::of(std::move(whole));
    if (!recording.empty())
        timings.recording = TimeFigures::of(std::move(recording));
    return timings;
}

} // namespace orrery
