// The parts of CommandWorld that deal with recordings and timelines.

#include "app/commands/Output.h"
#include "app/commands/Subcommands.h"
#include "ecs/stream/Recording.h"
#include "inspector/files/Histories.h"

namespace orrery::cli {
namespace {

/// Repeats the work until it has brought no more damage to light.
void untilSound(Recording& recording, bool checksAll, const std::function<void(const Timeline&)>& work)
{
    // A short one takes no time to check, and its damage then never depends on the question.
    constexpr std::uint64_t shortSize = std::uint64_t{16} << 20U;
    while ((checksAll || recording.source().size() <= shortSize) && recording.checkMore()) {
    }
    for (std::uint64_t revision = 0; std::exchange(revision, recording.revision()) != recording.revision();)
        work(recording.timeline());
}

} // namespace

void CommandWorld::seekAfter(const std::function<std::optional<std::uint64_t>(const Timeline&)>& work)
{
    Timeline passed;
    MomentPtr next;
    bool isAtHit = false;
    untilSound(*m_loaded.recording->packed(), m_options.checksRecording && !m_options.frames, [&](const Timeline& all) {
        const std::size_t end = m_options.frames ? all.indexAtFrame(*m_options.frames) + 1 : all.size();
        const bool hasNone = m_options.frames && all.front()->frame() > *m_options.frames;
        next = hasNone || end < all.size() ? all.factsAt(hasNone ? 0 : end) : nullptr;
        passed = hasNone ? Timeline() : all.part(0, end);
        const std::optional<std::uint64_t> position = hasNone ? std::nullopt : work(passed);
        isAtHit = position.has_value();
        if (position)
            passed = passed.part(0, passed.indexAt(*position) + 1);
    });
    if (passed.size() != 0) {
        passed.scan({Interest::inFacts(Interest::Sign::Incident)},
                    [this](const MomentPtr& earlier, const MomentPtr& moment) {
                        noteRecorded(earlier.get(), *moment);
                        return true;
                    });
        m_reached = passed.back();
        m_framesRun = m_reached->frame() - passed.front()->frame();
        if (passed.size() > 1 && m_reached->cause.kind != Cause::Kind::Sample)
            reportIdleSystems(m_reached->state.schedule.arrangement->systems, m_options.failsAsRecorded);
        if (passed.firstUnbroken() != 0)
            m_thinnedUpTo = passed.factsAt(passed.firstUnbroken())->frame();
    }
    m_ended = true;
    if (!isAtHit)
        endRecording(next);
    else if (m_thinnedUpTo)
        reportRecordingProblem();
}

void CommandWorld::withWholeTimeline(const std::function<void(const Timeline&)>& work)
{
    if (const std::shared_ptr<Recording> packed = m_loaded.recording->packed()) {
        untilSound(*packed, false, work);
    } else {
        const std::size_t known = warnings().size();
        const Timeline timeline = historyOf(m_loaded, {.disk = std::numeric_limits<std::size_t>::max() / 2}).timeline();
        std::erase(m_loaded.report->warnings, m_loaded.recording->state().problem);
        m_reportedWarnings = known;
        reportNews();
        work(timeline);
    }
    reportRecordingProblem();
}

void CommandWorld::withTimeline(const std::function<void(const Timeline&)>& work)
{
    if (canSeek()) {
        seekAfter([&work](const Timeline& timeline) {
            work(timeline);
            return std::nullopt;
        });
        return;
    }
    History history = historyFrom(nextMoment(), {.disk = std::numeric_limits<std::size_t>::max() / 2});
    history.setWaitsForStore(true);
    while (const MomentPtr moment = nextMoment())
        history.append(moment);
    history.settle(true);
    const Timeline& timeline = history.timeline();
    if (timeline.firstUnbroken() != 0)
        m_thinnedUpTo = timeline.factsAt(timeline.firstUnbroken())->frame();
    work(timeline);
}

std::string CommandWorld::gapText() const
{
    return (isRecording() && m_loaded.recording->state().isDamaged ? "damaged before frame " : "thinned up to frame ") +
           std::to_string(m_thinnedUpTo.value_or(0));
}

void CommandWorld::noteRecorded(const RecordedMoment* earlier, const RecordedMoment& moment)
{
    for (const std::string& failure : moment.failuresSince(earlier)) {
        report(m_options.failsAsRecorded ? "error" : "warning", m_options.file + ": " + failure);
        m_failed = m_failed || m_options.failsAsRecorded;
    }
    if (earlier && moment.cause.kind != Cause::Kind::Sample && moment.endsFrame())
        reportIdleSystems(moment.state.schedule.arrangement->systems, m_options.failsAsRecorded);
}

/// False for one beyond the frame that was asked for, and for the null after the last.
bool CommandWorld::acceptRecorded(const MomentPtr& moment)
{
    reportNews();
    if (!moment || moment->frame() > m_options.frames.value_or(moment->frame())) {
        m_ended = true;
        endRecording(moment);
        return false;
    }
    if (m_reached && !moment->directlyFollows(*m_reached))
        m_thinnedUpTo = moment->frame();
    noteRecorded(m_reached.get(), *moment);
    m_firstFrame = m_reached ? m_firstFrame : moment->frame();
    m_framesRun = moment->frame() - m_firstFrame;
    return true;
}

void CommandWorld::reportRecordingProblem()
{
    const Feed::State end = m_loaded.recording->state();
    if (end.problem.empty())
        return;
    m_failed = m_failed || end.isDamaged;
    m_loaded.report->warnings.push_back(end.problem);
    report(end.isDamaged ? "error" : "warning", m_options.file + ": " + end.problem);
}

void CommandWorld::endRecording(const MomentPtr& next)
{
    const bool isDamaged = m_loaded.recording->state().isDamaged;
    // What is wrong after the frame that was asked for does not bear on the answer.
    if (!next || (isDamaged &&
                  (m_thinnedUpTo || !m_reached || !m_reached->endsFrame() || m_reached->frame() != m_options.frames)))
        reportRecordingProblem();
    if (!m_options.frames || (m_reached && m_reached->frame() == *m_options.frames))
        return;
    std::string nearest = m_reached ? "ends at frame " + std::to_string(m_reached->frame())
                                    : "begins at frame " + std::to_string(next->frame());
    if (m_reached && next) {
        const std::string cause = isDamaged ? "is damaged there, and " : "was thinned there, and ";
        nearest = (next->directlyFollows(*m_reached) ? "" : cause) + "goes from frame " +
                  std::to_string(m_reached->frame()) + " to " + std::to_string(next->frame());
    }
    throw Error(m_options.file + " has no frame " + std::to_string(*m_options.frames) + ": it " + nearest);
}

} // namespace orrery::cli
