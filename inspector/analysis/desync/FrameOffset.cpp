#include "inspector/analysis/desync/FrameOffset.h"

#include "ecs/base/Error.h"
#include "inspector/analysis/desync/Contents.h"

#include <QString>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>

namespace orrery {
namespace {

/// The world just before the next frame.
struct FrameDigest {
    std::int64_t frame;
    std::uint64_t position;
    WorldDigest world;

    FrameDigest(const GameFrame& whole, ContentReader& reader)
        : frame(whole.number), position(whole.steps.back().moment->position),
          world(reader.digest(*whole.steps.back().moment))
    {
    }
};

struct OffsetFit {
    std::size_t distance = 0;
    double drift = 0; ///< Decides where floats may differ, and so are in no hash.
    std::int64_t offset = 0;
    std::array<std::uint64_t, 2> positions = {};
};

struct FrameAnchor {
    std::size_t side = 0;
    std::int64_t age = 0; ///< In frames since the start of its run.
    FrameDigest digest;
    std::vector<OffsetFit> fits = {};
    std::optional<std::size_t> distanceWithout = {}; ///< With no offset.
};

/// A game on our own registry is recorded with its own count of frames, unless that has only just begun.
bool mayCountFromRecorder(const GameRun& run)
{
    return run.firstFrame() <= 1 || run.isOnAnotherEngine();
}

/// The first frame may be no good, as when a game loads its state only then. Later ones also tell idle frames apart.
void addAnchors(std::vector<FrameAnchor>& anchors, const GameRun& run, std::size_t side, ContentReader& contents)
{
    constexpr std::int64_t oldest = 64;
    GameRun::Reader reader(run, run.firstFrame());
    for (auto frame = reader.next(); frame && frame->number - run.firstFrame() <= oldest; frame = reader.next()) {
        if (const std::int64_t age = frame->number - run.firstFrame();
            std::popcount(static_cast<std::uint64_t>(age)) <= 1 && !frame->steps.back().moment->inFrame())
            anchors.push_back({side, age, FrameDigest(*frame, contents)});
    }
}

/// Any run that comes to rest in the same state would fit one that never moves.
bool standsStill(const std::vector<FrameAnchor>& anchors, const FrameAnchor& one)
{
    const auto isAlike = [&one](const FrameAnchor& other) {
        return other.side == one.side && other.digest.world.entities == one.digest.world.entities &&
               other.digest.world.sum == one.digest.world.sum;
    };
    const auto alike = std::ranges::count_if(anchors, isAlike);
    return alike > 1 && alike == std::ranges::count(anchors, one.side, &FrameAnchor::side);
}

void fitAnchors(std::vector<FrameAnchor>& anchors, const GameRun& run, std::size_t side, const DiffRules& rules,
                const std::stop_token& stop)
{
    if (std::ranges::count(anchors, 1 - side, &FrameAnchor::side) == 0)
        return;
    ContentReader contents(rules);
    GameRun::Reader reader(run, run.firstFrame());
    while (const std::optional<GameFrame> frame = reader.next()) {
        throwIfStopped(stop);
        if (frame->steps.back().moment->inFrame())
            continue;
        const FrameDigest digest(*frame, contents);
        for (FrameAnchor& anchor : anchors) {
            if (anchor.side == side)
                continue;
            const FrameDigest& left = side == 0 ? digest : anchor.digest;
            const FrameDigest& right = side == 0 ? anchor.digest : digest;
            anchor.fits.push_back({.distance = left.world.distanceTo(right.world),
                                   .drift = rules.tolerance == 0 ? 0 : std::abs(left.world.sum - right.world.sum),
                                   .offset = left.frame - right.frame,
                                   .positions = {left.position, right.position}});
        }
    }
}

} // namespace

std::size_t countDistinctDifferences(const Diff& diff)
{
    std::set<std::string> kinds;
    if (!diff.added().empty() || !diff.removed().empty())
        kinds.emplace();
    for (const Diff::Entry& entry : diff.changed()) {
        for (const FieldChange& change : diff.fieldsOf(entry)) {
            const std::optional<double> before = change.before.read().toDouble();
            const std::optional<double> after = change.after.read().toDouble();
            // Three digits, so that rounding does not tell amounts apart.
            kinds.insert(before && after ? QString::number(std::abs(*after - *before), 'g', 3).toStdString()
                                         : diff.fieldName(entry));
        }
    }
    return kinds.size();
}

FrameOffset findFrameOffset(const std::array<GameRun, 2>& runs, const DiffRules& rules,
                            const std::function<bool(const MomentPtr& left, const MomentPtr& right)>& areEqual,
                            const std::stop_token& stop)
{
    const bool overlap = runs[0].firstFrame() <= runs[1].lastFrame() && runs[1].firstFrame() <= runs[0].lastFrame();
    // Where the numbers are the game's own, a run that lags by a frame is out of step.
    const bool mayShift = !overlap || std::ranges::all_of(runs, mayCountFromRecorder);
    std::vector<FrameAnchor> anchors;
    for (const std::size_t side : {0U, 1U}) {
        ContentReader contents(rules);
        addAnchors(anchors, runs[side], side, contents);
    }
    for (const std::size_t side : {0U, 1U})
        fitAnchors(anchors, runs[side], side, rules, stop);
    std::erase_if(anchors, [](const FrameAnchor& anchor) { return anchor.fits.empty(); });

    // Where a world stands still or repeats itself, the offset that suits the most anchors is taken.
    std::map<std::int64_t, int> votes;
    for (FrameAnchor& anchor : anchors) {
        if (const auto plain = std::ranges::find(anchor.fits, 0, &OffsetFit::offset); plain != anchor.fits.end())
            anchor.distanceWithout = plain->distance;
        const std::size_t least = std::ranges::min(anchor.fits, {}, &OffsetFit::distance).distance;
        std::erase_if(anchor.fits, [least](const OffsetFit& fit) { return fit.distance != least; });
        for (const OffsetFit& fit : anchor.fits)
            ++votes[fit.offset];
    }
    const auto rank = [&votes](const OffsetFit& fit) {
        return std::tuple(fit.distance, fit.drift, -votes.at(fit.offset), std::abs(fit.offset));
    };
    for (FrameAnchor& anchor : anchors)
        std::ranges::sort(anchor.fits, {}, rank);
    std::ranges::sort(anchors, {},
                      [&](const FrameAnchor& anchor) { return std::pair(anchor.age, rank(anchor.fits.front())); });

    const FrameAnchor* closest = nullptr;
    for (const FrameAnchor& anchor : anchors) {
        constexpr std::size_t mostTried = 4;
        for (const OffsetFit& fit : std::span(anchor.fits).first(std::min(anchor.fits.size(), mostTried))) {
            if (areEqual(runs[0].timeline().at(fit.positions[0]), runs[1].timeline().at(fit.positions[1])))
                return {fit.offset, mayShift && !standsStill(anchors, anchor) ? FrameOffset::Fit::Equal
                                                                              : FrameOffset::Fit::Closest};
        }
        if (anchor.fits.size() == 1 && (!closest || rank(anchor.fits.front()) < rank(closest->fits.front())))
            closest = &anchor;
    }
    if (!closest)
        return {};
    const OffsetFit& fit = closest->fits.front();
    const bool isFarCloser = mayShift && fit.distance * 2 < closest->distanceWithout.value_or(0);
    return {fit.offset, isFarCloser ? FrameOffset::Fit::FarCloser : FrameOffset::Fit::Closest};
}

} // namespace orrery
