#include "inspector/panels/timeline/MatchMap.h"

#include <algorithm>
#include <limits>

namespace orrery {
namespace {

void joinStretch(std::vector<MatchMap::Stretch>& stretches, const MatchMap::Stretch& next)
{
    if (stretches.empty() || next.positionBefore > stretches.back().moments.lastPosition) {
        if (stretches.empty() || next.moments.firstPosition > stretches.back().moments.lastPosition)
            stretches.push_back(next);
    } else if (MatchMap::Stretch& last = stretches.back(); next.moments.lastPosition > last.moments.lastPosition) {
        last.moments.lastPosition = next.moments.lastPosition;
        last.moments.lastFrame = next.moments.lastFrame;
        last.span.to = std::max(last.span.to, next.span.to);
    }
}

void joinGap(std::vector<MatchMap::Gap>& gaps, const MatchMap::Gap& next, bool needsSameCause)
{
    if (gaps.empty() || next.span.from > gaps.back().span.to || (needsSameCause && next.cause != gaps.back().cause)) {
        if (gaps.empty() || next.span.to > gaps.back().span.to)
            gaps.push_back(next);
    } else {
        gaps.back().lastFrame = std::max(gaps.back().lastFrame, next.lastFrame);
        gaps.back().span.to = std::max(gaps.back().span.to, next.span.to);
    }
}

MatchMap::Gap gapOfFrames(std::uint64_t first, std::uint64_t last, const std::string& cause)
{
    return {first, last, {static_cast<double>(first) - 0.5, static_cast<double>(last) + 0.5}, cause};
}

/// Returns why it has no answer, if a row overflows.
std::optional<std::string> addMatches(MatchMap& map, const Timeline& timeline, const std::string& query,
                                      const SeriesScan& how)
{
    MatchesInTime found;
    try {
        found = scanMatches(timeline, query, how);
    } catch (const NoAnswer& error) {
        return error.what();
    }
    for (const MatchingStretch& moments : found.stretches) {
        throwIfStopped(how.stop);
        const std::size_t first = timeline.indexAt(moments.firstPosition);
        const FrameSpan span{placeOnAxis(*timeline.factsAt(first)),
                             placeOnAxis(*timeline.factsAt(timeline.indexAt(moments.lastPosition)))};
        joinStretch(map.stretches, {moments, span, first == 0 ? 0 : timeline.positionAt(first - 1)});
    }
    for (const Unanswered& frames : found.unanswered)
        joinGap(map.unanswered, gapOfFrames(frames.firstFrame, frames.lastFrame, frames.cause), false);
    return std::nullopt;
}

/// A scan that fails gives nothing, so this halves its frames to keep all that comes before the one at fault.
std::uint64_t addUpToFailure(MatchMap& map, const Timeline& timeline, const std::string& query, SeriesScan how)
{
    for (std::uint64_t latest = how.lastFrame; how.firstFrame < latest;) {
        how.lastFrame = how.firstFrame + ((latest - how.firstFrame) / 2);
        if (addMatches(map, timeline, query, how))
            latest = how.lastFrame;
        else
            how.firstFrame = how.lastFrame + 1;
    }
    return how.firstFrame;
}

void addMissing(MatchMap& map, const Timeline& timeline, const SeriesScan& how)
{
    if (timeline.firstUnbroken() == 0)
        return;
    const auto visit = [&](const MomentPtr& earlier, const MomentPtr& moment) {
        if (!earlier || moment->directlyFollows(*earlier))
            return true;
        const bool isDamage = std::ranges::count(timeline.damage(), earlier->position, &Mark::position) != 0;
        const std::uint64_t first = std::min(earlier->frame() + (earlier->inFrame() ? 0 : 1), moment->frame());
        joinGap(map.missing,
                {first,
                 moment->frame(),
                 {placeOnAxis(*earlier), placeOnAxis(*moment)},
                 isDamage ? "the recording is damaged" : "the history is thinned"},
                true);
        return true;
    };
    timeline.scan({.interest = Interest::inFacts(),
                   .begin = how.firstFrame == 0 ? 0 : timeline.indexAtFrame(how.firstFrame - 1) + 1,
                   .end = std::min(timeline.indexAtFrame(how.lastFrame), timeline.firstUnbroken()) + 1,
                   .stop = how.stop},
                  visit);
}

} // namespace

MatchMap MatchMap::scan(const Timeline& timeline, const std::string& query, const SeriesScan& how)
{
    MatchMap map;
    if (const std::optional<std::string> cause = addMatches(map, timeline, query, how)) {
        map.failure =
            gapOfFrames(addUpToFailure(map, timeline, query, how), std::numeric_limits<std::uint64_t>::max(), *cause);
    }
    addMissing(map, timeline, how);
    return map;
}

void MatchMap::append(const MatchMap& later)
{
    for (const Stretch& stretch : later.stretches)
        joinStretch(stretches, stretch);
    for (const Gap& gap : later.unanswered)
        joinGap(unanswered, gap, false);
    for (const Gap& gap : later.missing)
        joinGap(missing, gap, true);
    failure = later.failure;
}

} // namespace orrery
