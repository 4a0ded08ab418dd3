#include "inspector/analysis/desync/MomentPairs.h"

#include <algorithm>

namespace orrery {
namespace {

using FrameSteps = std::span<const GameFrame::Step>;

bool haveSameCause(const GameFrame::Step& left, const GameFrame::Step& right)
{
    const Cause& one = left.moment->cause;
    const Cause& other = right.moment->cause;
    return one.kind == other.kind && one.system == other.system && one.edit == other.edit;
}

/// Of a frame that either run has only in part, the ends are paired, whichever systems came last.
bool stepsCorrespond(const GameFrame::Step& left, const GameFrame::Step& right, bool areWhole)
{
    if (!areWhole && (left.moment->endsFrame() || right.moment->endsFrame()))
        return left.moment->endsFrame() && right.moment->endsFrame();
    return haveSameCause(left, right);
}

/// Only then does a system without a moment mean that it did not run.
bool isWholeFrame(FrameSteps steps)
{
    return std::ranges::all_of(steps, &GameFrame::Step::follows) &&
           std::ranges::any_of(steps, &RecordedMoment::endsFrame, &GameFrame::Step::moment);
}

bool holdsMoment(FrameSteps steps, const RecordedMoment& moment)
{
    return std::ranges::any_of(steps, [&](const GameFrame::Step& step) { return step.moment->id() == moment.id(); });
}

/// Without what was changed after the frame had ended.
FrameSteps upToFrameEnd(FrameSteps steps)
{
    while (!steps.empty() && steps.back().moment->cause.isOutsideSystems() && !steps.back().moment->inFrame())
        steps = steps.first(steps.size() - 1);
    return steps;
}

/// A change that a probe found late is missing from the moments before, which the other run's may have.
bool haveUnlikeStrays(FrameSteps left, FrameSteps right)
{
    const auto isStray = [](const GameFrame::Step& step) { return step.moment->cause.kind == Cause::Kind::Stray; };
    return (std::ranges::any_of(left, isStray) || std::ranges::any_of(right, isStray)) &&
           !std::ranges::equal(left, right, haveSameCause);
}

/// How many steps of each it takes until both have run the same systems, if the first on the left is `partner` on the
/// right. Empty unless those come in another order.
std::optional<std::array<std::size_t, 2>> reorderedLengths(FrameSteps left, FrameSteps right, std::size_t partner)
{
    if (partner == 0 || left.front().moment->cause.kind != Cause::Kind::System)
        return std::nullopt;
    std::array<std::size_t, 2> lengths{1, partner + 1};
    std::vector<bool> isTaken(right.size());
    std::size_t furthest = 0;
    for (std::size_t i = 0; i < left.size(); ++i) {
        std::size_t k = 0;
        while (k < right.size() && (isTaken[k] || !haveSameCause(left[i], right[k])))
            ++k;
        if (k == right.size() || left[i].moment->cause.kind != Cause::Kind::System)
            continue;
        isTaken[k] = true;
        furthest = std::max(furthest, k + 1);
        if (k < lengths[1])
            lengths = {i + 1, furthest};
    }
    return lengths[0] == 1 ? std::nullopt : std::optional(lengths);
}

} // namespace

MomentPairs::MomentPairs(const std::array<GameRun, 2>& runs, std::int64_t offset)
    : m_offset(offset), m_readers{GameRun::Reader(runs[0], runs[1].firstFrame() + offset),
                                  GameRun::Reader(runs[1], runs[0].firstFrame() - offset)},
      m_next{m_readers[0].next(), m_readers[1].next()}
{
}

std::vector<MomentPair> MomentPairs::nextFrame()
{
    while (m_pairs.empty()) {
        const std::optional<GameFrame>& left = m_next.front();
        const std::optional<GameFrame>& right = m_next.back();
        if (!left || !right)
            break;
        const std::array numbers{left->number, right->number + m_offset};
        const std::int64_t frame = std::ranges::min(numbers);
        std::array<GameFrame, 2> frames;
        for (const std::size_t side : {0U, 1U}) {
            if (numbers[side] == frame)
                frames[side] = std::exchange(m_next[side], m_readers[side].next()).value_or(GameFrame());
        }
        addFrame(frames);
        m_frame = m_pairs.empty() ? m_frame : frame;
    }
    return std::exchange(m_pairs, {});
}

void MomentPairs::addFrame(const std::array<GameFrame, 2>& frames)
{
    std::array<Steps, 2> steps{frames[0].steps, frames[1].steps};
    m_isWhole = {isWholeFrame(steps[0]), isWholeFrame(steps[1])};
    if (steps[0].empty() || steps[1].empty()) {
        addBySystem(steps[0], steps[1]);
        return;
    }
    const std::array bodies{upToFrameEnd(steps[0]), upToFrameEnd(steps[1])};
    const bool isRestored = frames[0].isRestored || frames[1].isRestored;
    for (const std::size_t side : {0U, 1U}) {
        // A run that stops here lacks what the game would have put in for its next frame.
        const bool goesOnAlone = m_next[1 - side].has_value() || isRestored;
        if (!m_next[side] && goesOnAlone && (bodies[side].size() == steps[side].size() || frames[side].isRestored) &&
            !bodies[0].empty() && !bodies[1].empty())
            steps = bodies;
    }

    const RecordedMoment& left = *steps[0].front().moment;
    const RecordedMoment& right = *steps[1].front().moment;
    const bool joins = (!m_last[0] || !m_last[1]) && (!left.inFrame() || !right.inFrame()) &&
                       !holdsMoment(steps[0], right) && !holdsMoment(steps[1], left) &&
                       !haveSameCause(steps[0].front(), steps[1].front());
    if (joins) {
        addEnds(steps[0], steps[1], false);
        return;
    }
    const bool onlyEnds = frames[0].onlyEndCounts || frames[1].onlyEndCounts || haveUnlikeStrays(bodies[0], bodies[1]);
    if (!onlyEnds && !isRestored) {
        addBySystem(steps[0], steps[1]);
        return;
    }
    if (onlyEnds)
        addEnds(bodies[0], bodies[1], false);
    else
        addBySystem(bodies[0], bodies[1]);
    // The saved world may be from before the changes between two frames, or from after them.
    addEnds(steps[0].subspan(bodies[0].size()), steps[1].subspan(bodies[1].size()), m_areLevel);
}

void MomentPairs::addBySystem(Steps left, Steps right)
{
    for (std::size_t i = 0; i < left.size(); ++i) {
        const GameFrame::Step& step = left[i];
        // Two futures share the moment that they fork from, and one of them may begin with it.
        auto partner = std::ranges::find_if(
            right, [&](const GameFrame::Step& other) { return other.moment->id() == step.moment->id(); });
        if (partner == right.end() && (right.empty() || m_last[1] || !holdsMoment(left, *right.front().moment))) {
            partner = std::ranges::find_if(right, [&](const GameFrame::Step& other) {
                return stepsCorrespond(step, other, m_isWhole[0] && m_isWhole[1]);
            });
        }
        if (partner == right.end()) {
            passUnpaired(0, step);
            continue;
        }
        if (const auto lengths =
                reorderedLengths(left.subspan(i), right, static_cast<std::size_t>(partner - right.begin()));
            lengths && m_isWhole[0] && m_isWhole[1] && m_last[0] && m_last[1]) {
            addReordered(left.subspan(i, lengths->front()), right.first(lengths->back()));
            i += lengths->front() - 1;
            right = right.subspan(lengths->back());
            continue;
        }
        for (const GameFrame::Step& skipped : std::span(right.begin(), partner))
            passUnpaired(1, skipped);
        // Whatever led to the moment that a run begins with is not known.
        m_hadGap = m_hadGap || ((!m_last[0] || !m_last[1]) && step.moment->cause.kind != Cause::Kind::Start);
        passBy(0, step);
        passBy(1, *partner);
        pairLast(step.moment->cause.kind == Cause::Kind::Edit ? step.moment : partner->moment);
        right = {partner + 1, right.end()};
    }
    for (const GameFrame::Step& step : right)
        passUnpaired(1, step);
}

void MomentPairs::addReordered(Steps left, Steps right)
{
    std::array<std::vector<MomentPtr>, 2> moments;
    for (const std::size_t side : {0U, 1U}) {
        moments[side].push_back(m_last[side]);
        for (const GameFrame::Step& step : side == 0 ? left : right) {
            passBy(side, step);
            moments[side].push_back(step.moment);
        }
    }
    pairLast(m_last[1]);
    m_pairs.back().reordered = std::move(moments);
}

void MomentPairs::addEnds(Steps left, Steps right, bool exact)
{
    for (const GameFrame::Step& step : left)
        passBy(0, step);
    for (const GameFrame::Step& step : right)
        passBy(1, step);
    if (left.empty() && right.empty())
        return;
    m_hadGap = m_hadGap || !exact;
    m_areLevel = false;
    if (m_last[0] && m_last[1] && !m_last[0]->inFrame() && !m_last[1]->inFrame())
        pairLast(m_last[right.empty() || (!left.empty() && m_last[0]->cause.kind == Cause::Kind::Jump) ? 0 : 1]);
}

void MomentPairs::passBy(std::size_t side, const GameFrame::Step& step)
{
    m_hadGap = m_hadGap || !step.follows;
    m_earlier[side] = std::exchange(m_last[side], step.moment);
}

/// An edit or a system that only one run has is compared with where the other stands, if that is the same place.
void MomentPairs::passUnpaired(std::size_t side, const GameFrame::Step& step)
{
    m_areLevel = m_areLevel && step.follows && (step.moment->cause.kind == Cause::Kind::Edit || m_isWhole[1 - side]);
    passBy(side, step);
    if (m_areLevel)
        pairLast(step.moment);
}

void MomentPairs::pairLast(const MomentPtr& culprit)
{
    m_pairs.push_back({m_last, std::exchange(m_earlier, {}), culprit, !m_hadGap});
    m_hadGap = false;
    m_areLevel = true;
}

} // namespace orrery
