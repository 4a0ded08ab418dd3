#include "inspector/debugger/LocalSource.h"

namespace orrery {

LocalSource::LocalSource(std::unique_ptr<Registry> registry, std::size_t budget, SystemMaker makeSystem)
    : m_world(std::move(registry), budget, std::move(makeSystem), [this] { serveWhilePaused(); }),
      m_update(m_world.takeUpdate()), m_thread([this](const std::stop_token& stop) { simulate(stop); })
{
}

LocalSource::LocalSource(History recording)
    : m_world(std::move(recording)), m_isRecording(true), m_update(m_world.takeUpdate()),
      m_thread([this](const std::stop_token& stop) { simulate(stop); })
{
}

QString LocalSource::whyNot(Ability ability) const
{
    return m_isRecording && (ability == Ability::Change || ability == Ability::ChooseThreads)
               ? LocalWorld::whyNotInRecording()
               : QString();
}

void LocalSource::submit(Request request)
{
    const std::scoped_lock lock(m_mutex);
    if (isAnyOf<request::Stop>(request))
        m_world.interrupt();
    m_requests.push_back(std::move(request));
    m_wake.notify_one();
}

SourceUpdate LocalSource::takeUpdate()
{
    const std::scoped_lock lock(m_mutex);
    m_announced = false;
    return {m_update.moment,
            m_update.status,
            m_update.handledRequests,
            std::exchange(m_update.notices, {}),
            std::exchange(m_update.created, {}),
            std::exchange(m_update.hit, {})};
}

void LocalSource::simulate(const std::stop_token& stop)
{
    using Clock = std::chrono::steady_clock;
    Clock::time_point lastFrame;
    Clock::time_point lastPublished;
    m_stop = stop;
    const std::stop_callback interruption(stop, [this] { m_world.interrupt(); });
    while (!stop.stop_requested()) {
        std::size_t waiting = 0;
        {
            std::unique_lock lock(m_mutex);
            const auto hasRequests = [this] { return !m_requests.empty(); };
            if (m_world.isPlaying())
                m_wake.wait_until(lock, stop, lastFrame + m_world.framePeriod(), hasRequests);
            else
                m_wake.wait(lock, stop, hasRequests);
            waiting = m_requests.size();
        }
        for (std::size_t i = 0; i < waiting && !stop.stop_requested(); ++i) {
            if (const std::optional<Request> request = takeRequest())
                m_world.handle(*request);
        }
        const Duration period = m_world.framePeriod();
        if (const Clock::time_point now = Clock::now(); m_world.isPlaying() && now >= lastFrame + period) {
            // Keep the beat through small delays, but never race to make up for a long one.
            lastFrame = now < lastFrame + (2 * period) ? lastFrame + period : now;
            m_world.playFrame();
            m_isFlatOut = Clock::now() >= now + period;
        }
        // No display shows more than this, and a small world can run a hundred frames in that time.
        constexpr Duration shortestInterval = std::chrono::milliseconds(8);
        if (waiting != 0 || !m_world.isPlaying() || Clock::now() + period >= lastPublished + shortestInterval) {
            publish();
            lastPublished = Clock::now();
        }
    }
}

std::optional<Request> LocalSource::takeRequest()
{
    const std::scoped_lock lock(m_mutex);
    if (m_requests.empty())
        return std::nullopt;
    ++m_takenRequests;
    Request request = std::move(m_requests.front());
    m_requests.pop_front();
    return request;
}

void LocalSource::serveWhilePaused()
{
    while (m_world.isPausedInScript()) {
        publish();
        std::unique_lock lock(m_mutex);
        if (!m_wake.wait(lock, m_stop, [this] { return !m_requests.empty(); }))
            return;
        const Request request = m_requests.front();
        lock.unlock();
        if (m_world.handleWhilePaused(request))
            std::ignore = takeRequest();
    }
}

void LocalSource::publish()
{
    SourceUpdate fresh = m_world.takeUpdate();
    std::unique_lock lock(m_mutex);
    std::swap(m_update.moment, fresh.moment); // The old one is then freed outside the lock.
    m_update.status = fresh.status;
    m_update.status.isFlatOut = fresh.status.playing && m_isFlatOut;
    m_update.handledRequests = m_takenRequests;
    std::ranges::move(fresh.notices, std::back_inserter(m_update.notices));
    if (!fresh.created.empty())
        m_update.created = std::move(fresh.created);
    if (fresh.hit)
        m_update.hit = std::move(fresh.hit);
    const bool announce = !std::exchange(m_announced, true);
    lock.unlock();
    if (announce)
        Q_EMIT updateReady();
}

} // namespace orrery
