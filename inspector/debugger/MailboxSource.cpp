#include "inspector/debugger/MailboxSource.h"

namespace orrery {

void MailboxSource::submit(Request request)
{
    const std::scoped_lock lock(m_mutex);
    m_requests.push_back(std::move(request));
    m_changed.notify_one();
}

SourceUpdate MailboxSource::takeUpdate()
{
    const std::scoped_lock lock(m_mutex);
    m_announced = false;
    return {m_update.moment,
            m_update.status,
            m_update.handledRequests,
            std::exchange(m_update.notices, {}),
            std::exchange(m_update.created, {}),
            std::exchange(m_update.hit, {}),
            std::exchange(m_update.question, {}),
            std::exchange(m_update.renamings, {})};
}

void MailboxSource::waitForRequests(const std::stop_token& stop, std::optional<Clock::time_point> until)
{
    std::unique_lock lock(m_mutex);
    const auto hasWork = [this] { return m_isWoken || !m_requests.empty(); };
    if (until)
        m_changed.wait_until(lock, stop, *until, hasWork);
    else
        m_changed.wait(lock, stop, hasWork);
    m_isWoken = false;
}

void MailboxSource::wake()
{
    const std::scoped_lock lock(m_mutex);
    m_isWoken = true;
    m_changed.notify_one();
}

std::size_t MailboxSource::waitingCount()
{
    const std::scoped_lock lock(m_mutex);
    return m_requests.size();
}

std::optional<Request> MailboxSource::peekRequest()
{
    const std::scoped_lock lock(m_mutex);
    return m_requests.empty() ? std::nullopt : std::optional(m_requests.front());
}

std::optional<Request> MailboxSource::takeRequest()
{
    const std::scoped_lock lock(m_mutex);
    if (m_requests.empty())
        return std::nullopt;
    ++m_takenRequests;
    Request request = std::move(m_requests.front());
    m_requests.pop_front();
    return request;
}

void MailboxSource::publish(SourceUpdate fresh, std::uint64_t unfinished)
{
    std::unique_lock lock(m_mutex);
    std::swap(m_update.moment, fresh.moment); // The old one is then freed outside the lock.
    m_update.status = fresh.status;
    m_update.handledRequests = m_takenRequests - unfinished;
    std::ranges::move(fresh.notices, std::back_inserter(m_update.notices));
    if (!fresh.created.empty())
        m_update.created = std::move(fresh.created);
    if (fresh.hit)
        m_update.hit = std::move(fresh.hit);
    if (fresh.question) {
        if (m_update.question)
            fresh.question->requests.insert(fresh.question->requests.begin(), m_update.question->requests.begin(),
                                            m_update.question->requests.end());
        m_update.question = std::move(fresh.question);
    }
    std::ranges::move(fresh.renamings, std::back_inserter(m_update.renamings));
    const bool announce = !std::exchange(m_announced, true);
    lock.unlock();
    if (announce)
        Q_EMIT updateReady();
}

} // namespace orrery
