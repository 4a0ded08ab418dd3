#include "inspector/debugger/LiveSource.h"

namespace orrery {

LiveSource::LiveSource(History start, std::unique_ptr<Feed> feed)
    : m_world(std::move(start)), m_controlsGame(feed->controlsGame()), m_runner(std::move(feed), [this] { wake(); })
{
    m_world.setOpenEnded(true);
    follow();
    absorbReport();
    m_thread = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

QString LiveSource::whyNot(Ability ability) const
{
    const std::scoped_lock lock(m_limitsMutex);
    if (const auto limit = m_limits.find(ability); limit != m_limits.end())
        return limit->second;
    if (ability == Ability::Restart)
        return tr("Only the game can start its world again.");
    return m_controlsGame ? QString() : LocalWorld::whyNotInRecording(ability);
}

void LiveSource::serve(const std::stop_token& stop)
{
    Clock::time_point lastFrame;
    while (!stop.stop_requested()) {
        waitForRequests(stop, m_world.nextFrameAfter(lastFrame));
        for (std::size_t waiting = waitingCount(); waiting != 0; --waiting) {
            if (const std::optional<Request> request = takeRequest())
                handle(*request);
        }
        m_world.playIfDue(lastFrame);
        absorbReport();
    }
}

void LiveSource::handle(const Request& request)
{
    using namespace request;
    if (isAnyOf<Detach>(request) || (m_controlsGame && isAnyOf<Apply, SetPlaying>(request))) {
        m_runner.submit(request);
    } else if (m_controlsGame && isAnyOf<Stop>(request)) {
        m_runner.submit(SetPlaying{false});
    } else if (!isAnyOf<Apply, Undo, Redo, SetThreads>(request)) { // Those can still come just after a detach.
        m_world.handle(request);
        if (isAnyOf<Seek, Move>(request) && m_world.isAtEnd() && m_controlsGame)
            follow();
    }
}

void LiveSource::follow()
{
    m_world.handle(request::Seek{std::numeric_limits<std::uint64_t>::max(), request::Stride::Frame});
    m_world.handle(request::SetPlaying{true});
}

void LiveSource::absorbReport()
{
    FeedRunner::Report report = m_runner.takeReport();
    const bool gameRuns = m_controlsGame && !report.state.isPaused && !m_isPausing;
    m_isPausing = m_isPausing && !report.state.isPaused && report.news.notices.empty();
    const bool isHit = m_world.extend(report.news.moments, gameRuns || (!m_controlsGame && m_world.isPlaying()));
    if (isHit && m_controlsGame) {
        m_isPausing = true;
        m_runner.submit(request::SetPlaying{false}, false);
    } else if (report.hasActed && !isHit) {
        follow();
    }
    if (report.isDetached || report.state.hasEnded) {
        m_controlsGame = false;
        m_world.setOpenEnded(false);
        report.state = {.limits = {{Ability::Detach, tr("No game is attached.")}},
                        .isOutdated = report.state.isOutdated};
    }
    {
        const std::scoped_lock lock(m_limitsMutex);
        m_limits = std::move(report.state.limits);
    }
    SourceUpdate update = m_world.takeUpdate();
    std::ranges::move(report.news.notices, std::back_inserter(update.notices));
    update.created = std::move(report.news.created);
    update.status.feed = report.state.text;
    update.status.isOutdated = report.state.isOutdated;
    if (m_controlsGame) {
        update.status.playing = !report.state.isPaused;
        update.status.cannotFork = tr("Edits go to the game as it is now.");
    }
    publish(std::move(update), report.unfinished);
}

} // namespace orrery
