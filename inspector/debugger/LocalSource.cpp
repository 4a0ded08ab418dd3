#include "inspector/debugger/LocalSource.h"

namespace orrery {

LocalSource::LocalSource(std::unique_ptr<Registry> registry, std::size_t budget, const Catalog* catalog)
    : m_world(std::move(registry), budget, catalog, [this] { serveWhilePaused(); })
{
    start();
}

LocalSource::LocalSource(History recording) : m_world(std::move(recording)), m_isRecording(true)
{
    start();
}

QString LocalSource::whyNot(Ability ability) const
{
    if (ability == Ability::Detach)
        return tr("No game is attached.");
    return m_isRecording ? LocalWorld::whyNotInRecording(ability) : QString();
}

void LocalSource::submit(Request request)
{
    if (isAnyOf<request::Stop>(request))
        m_world.interrupt();
    MailboxSource::submit(std::move(request));
}

void LocalSource::start()
{
    publishWorld();
    m_thread = std::jthread([this](const std::stop_token& stop) { simulate(stop); });
}

void LocalSource::simulate(const std::stop_token& stop)
{
    Clock::time_point lastFrame;
    Clock::time_point lastPublished;
    m_stop = stop;
    const std::stop_callback interruption(stop, [this] { m_world.interrupt(); });
    while (!stop.stop_requested()) {
        waitForRequests(stop, m_world.nextFrameAfter(lastFrame));
        const std::size_t waiting = waitingCount();
        for (std::size_t i = 0; i < waiting && !stop.stop_requested(); ++i) {
            if (const std::optional<Request> request = takeRequest())
                m_world.handle(*request);
        }
        const Duration period = m_world.framePeriod();
        if (const Clock::time_point now = Clock::now(); m_world.playIfDue(lastFrame))
            m_isFlatOut = Clock::now() >= now + period;
        // No display shows more than this, and a small world can run a hundred frames in that time.
        constexpr Duration shortestInterval = std::chrono::milliseconds(8);
        if (waiting != 0 || !m_world.isPlaying() || Clock::now() + period >= lastPublished + shortestInterval) {
            publishWorld();
            lastPublished = Clock::now();
        }
    }
}

void LocalSource::serveWhilePaused()
{
    while (m_world.isPausedInScript()) {
        publishWorld();
        waitForRequests(m_stop);
        const std::optional<Request> request = peekRequest();
        if (!request)
            return;
        if (m_world.handleWhilePaused(*request))
            takeRequest();
    }
}

void LocalSource::publishWorld()
{
    SourceUpdate fresh = m_world.takeUpdate();
    fresh.status.isFlatOut = fresh.status.playing && m_isFlatOut;
    publish(std::move(fresh));
}

} // namespace orrery
