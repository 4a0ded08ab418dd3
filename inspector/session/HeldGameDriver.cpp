#include "inspector/session/HeldGameDriver.h"

#include "inspector/session/Source.h"

namespace orrery {

HeldGameDriver::HeldGameDriver(History start, std::unique_ptr<Feed> feed)
    : RecordingDriver(std::move(start)), m_limits(feed->state().limits), m_runner(std::move(feed))
{
    playback.history().setWaitsForStore(true);
}

QString HeldGameDriver::whyNot(Ability ability) const
{
    if (m_hasEnded)
        return RecordingDriver::whyNot(ability);
    if (const auto limit = m_limits.find(ability); limit != m_limits.end())
        return limit->second;
    return ability == Ability::Restart ? tr("File > Run Game Again starts the game anew.") : QString();
}

void HeldGameDriver::start(Source& source)
{
    m_runner.start([&source] { source.wake(); });
    endTurn();
}

void HeldGameDriver::sendToGame(const Request& request, bool isCounted)
{
    m_isFollowing = true;
    m_stride =
        isAnyOf<request::SetPlaying, request::StepFrame>(request) ? request::Stride::Frame : request::Stride::Moment;
    playback.status.playing = false; // That is for replaying.
    if (const auto* edit = std::get_if<request::Apply>(&request))
        m_runner.submitEach(*edit);
    else
        m_runner.submit(request, isCounted);
}

void HeldGameDriver::handle(const Request& request, const std::function<void()>& usual)
{
    using namespace request;
    const bool isAtGame = playback.playhead.isAtEnd();
    if (!m_hasEnded && isAnyOf<Apply>(request) && !isAtGame)
        throw Error(tr("The past of a game cannot be edited. Go to its latest moment.").toStdString());
    if (!m_hasEnded &&
        (isAnyOf<Detach>(request) || (isAtGame && isAnyOf<SetPlaying, StepFrame, StepSystem, Apply>(request)))) {
        sendToGame(request);
        return;
    }
    if (isAnyOf<SetPlaying, StepFrame, StepSystem>(request))
        m_replayed = request;
    usual();
    if (m_hasEnded)
        return;
    if (isAnyOf<SetBreakpoints>(request))
        m_runner.submit(request);
    if (isAnyOf<Stop, Hold, Seek, Move>(request)) {
        m_isFollowing = playback.playhead.isAtEnd();
        m_runner.submit(SetPlaying{false});
    }
}

void HeldGameDriver::take(Feed::News news)
{
    History& history = playback.history();
    for (const MomentPtr& moment : news.moments) {
        playback.reportingErrors([&] {
            reportFailures(history.last().get(), *moment);
            history.append(moment);
        });
    }
    if (m_isFollowing && news.hit) {
        playback.playhead.seek(news.hit->position);
        m_isFollowing = playback.playhead.isAtEnd();
        playback.news.hit = std::move(news.hit);
    } else if (m_isFollowing && !news.moments.empty()) {
        playback.playhead.seek(history.last()->position, m_stride);
    }
    std::ranges::move(news.notices, std::back_inserter(playback.news.notices));
}

bool HeldGameDriver::advance(request::Stride stride)
{
    if (m_hasEnded || !playback.playhead.isAtEnd())
        return RecordingDriver::advance(stride);
    sendToGame(m_replayed, false);
    return false;
}

void HeldGameDriver::endTurn()
{
    if (!m_hasEnded && playback.status.playing && playback.playhead.isAtEnd())
        sendToGame(request::SetPlaying{true}, false);
    FeedRunner::Report report = m_runner.takeReport();
    take(std::move(report.news));
    m_hasEnded = report.isDetached || report.state.hasEnded;
    m_state = m_hasEnded ? Feed::State{.isPaused = true} : std::move(report.state);
    playback.unfinishedRequests = report.unfinished;
}

void HeldGameDriver::describe(SourceUpdate& update)
{
    RecordingDriver::describe(update);
    update.status.feed = m_state.text;
    update.status.playing = update.status.playing || !m_state.isPaused;
    update.status.holdsGame = !m_hasEnded;
    if (!m_hasEnded)
        update.status.cannotFork = playback.playhead.isAtEnd() ? "" : tr("its past cannot be edited");
}

} // namespace orrery
