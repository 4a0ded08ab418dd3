#include "inspector/session/FeedDriver.h"

#include "inspector/session/Source.h"

namespace orrery {
namespace {

std::optional<RecordingFollower> followerOf(const Feed& feed, Playback& playback)
{
    return feed.recording() ? std::make_optional<RecordingFollower>(feed.recording(), playback) : std::nullopt;
}

} // namespace

FeedDriver::FeedDriver(History start, std::unique_ptr<Feed> feed)
    : RecordingDriver(std::move(start)), m_follower(followerOf(*feed, playback)), m_controlsGame(feed->controlsGame()),
      m_hasEnded(feed->state().hasEnded), m_runner(std::move(feed))
{
    playback.history().setWaitsForStore(!m_controlsGame);
}

QString FeedDriver::whyNot(Ability ability) const
{
    const std::scoped_lock lock(m_stateMutex);
    if (const auto limit = m_state.limits.find(ability); limit != m_state.limits.end())
        return limit->second;
    if (ability == Ability::Restart)
        return tr("Only the game can start its world again.");
    return m_controlsGame || ability == Ability::Detach ? QString() : RecordingDriver::whyNot(ability);
}

void FeedDriver::start(Source& source)
{
    m_runner.start([&source] { source.wake(); });
    if (!m_hasEnded)
        follow();
    endTurn();
}

void FeedDriver::handle(const Request& request, const std::function<void()>& usual)
{
    using namespace request;
    if (m_controlsGame && isAnyOf<Apply>(request))
        m_runner.submitEach(std::get<Apply>(request));
    else if (isAnyOf<Detach>(request) || (m_controlsGame && isAnyOf<SetPlaying>(request)))
        m_runner.submit(request);
    else if (m_controlsGame && isAnyOf<Stop>(request))
        m_runner.submit(SetPlaying{false});
    else
        usual();
    if (m_follower && isAnyOf<SetBookmark>(request))
        m_follower->saveBookmarks();
    // Whoever went to the latest moment and then plays wants to follow, though more have come since.
    if (const auto* play = std::get_if<SetPlaying>(&request);
        play && play->playing && !m_controlsGame && !m_hasEnded && m_latestSought == playback.playhead.current()->id())
        follow();
    if (isAnyOf<Seek, Move>(request) && playback.playhead.isAtEnd())
        m_latestSought = playback.playhead.current()->id();
    if (m_controlsGame && isAnyOf<Seek, Move>(request) && playback.playhead.isAtEnd())
        follow();
}

void FeedDriver::endTurn()
{
    FeedRunner::Report report = m_runner.takeReport();
    const bool wasAtEnd = playback.playhead.isAtEnd();
    playback.reportingErrors([&] {
        if (const std::optional<std::size_t> first = m_follower ? m_follower->catchUp() : std::nullopt)
            showNew(*first, wasAtEnd && playback.status.playing);
    });
    const bool gameRuns = m_controlsGame && !report.state.isPaused && !m_isPausing;
    m_isPausing = m_isPausing && !report.state.isPaused && report.news.notices.empty();
    const bool isHit = extend(report.news.moments, gameRuns || (!m_controlsGame && playback.status.playing));
    if (isHit && m_controlsGame) {
        m_isPausing = true;
        m_runner.submit(request::SetPlaying{false}, false);
    } else if (report.hasActed && !isHit) {
        follow();
    }
    if (report.isDetached || report.state.hasEnded) {
        m_controlsGame = false;
        if (!std::exchange(m_hasEnded, true) && playback.playhead.isAtEnd())
            playback.status.playing = false;
        report.state = {.limits = {{Ability::Detach, RecordingDriver::whyNot(Ability::Detach)}},
                        .isOutdated = report.state.isOutdated};
    }
    std::ranges::move(report.news.notices, std::back_inserter(playback.news.notices));
    if (!report.news.created.empty())
        playback.news.created = std::move(report.news.created);
    playback.unfinishedRequests = report.unfinished;
    const std::scoped_lock lock(m_stateMutex);
    m_state = std::move(report.state);
}

void FeedDriver::describe(SourceUpdate& update)
{
    RecordingDriver::describe(update);
    if (m_follower)
        m_follower->describe(update.status);
    update.status.feed = m_state.text;
    update.status.isOutdated = m_state.isOutdated;
    if (m_controlsGame) {
        update.status.playing = !m_state.isPaused;
        update.status.cannotFork = tr("Edits go to the game as it is now.");
    }
}

void FeedDriver::follow()
{
    playback.playhead.seek(playback.history().last()->position, request::Stride::Frame);
    playback.status.playing = true;
}

void FeedDriver::showNew(std::size_t first, bool isFollowing)
{
    const Timeline timeline = playback.history().timeline();
    timeline.scan({Interest::inFacts(Interest::Sign::Incident), first},
                  [this](const MomentPtr& earlier, const MomentPtr& moment) {
                      reportFailures(earlier.get(), *moment);
                      return true;
                  });
    if (!isFollowing)
        return;
    const BreakpointSearch search = searchBreakpoints(playback.breakpoints, timeline, first - 1, Direction::Forwards);
    playback.noteUntested(search.untested);
    playback.news.hit = search.hit;
    playback.status.playing = !playback.news.hit;
    if (playback.news.hit)
        playback.playhead.seek(playback.news.hit->position);
    else
        follow();
}

bool FeedDriver::extend(const std::vector<MomentPtr>& moments, bool testsBreakpoints)
{
    // Play that is still in the past tests them when it gets there.
    const bool isReplaying = playback.status.playing && !playback.playhead.isAtEnd();
    const bool isFollowing = playback.status.playing && playback.playhead.isAtEnd();
    History& history = playback.history();
    std::optional<BreakpointHit> hit;
    for (const MomentPtr& moment : moments) {
        playback.reportingErrors([&] {
            const MomentPtr earlier = history.last();
            history.append(moment);
            reportFailures(earlier.get(), *moment);
            if (hit)
                return;
            if (testsBreakpoints && !isReplaying)
                hit = playback.testBreakpoints(earlier, moment);
            if (hit)
                playback.playhead.seek(hit->position);
        });
    }
    if (hit) {
        playback.status.playing = false;
        playback.news.hit = hit;
    } else if (isFollowing && !moments.empty()) {
        playback.playhead.seek(history.last()->position, request::Stride::Frame);
    }
    return hit.has_value();
}

} // namespace orrery
