#include "ecs/runtime/schedule/detail/JobQueue.h"

#include <algorithm>
#include <utility>

namespace orrery::detail {
namespace {

const JobQueue::Guest*& guestOfThisThread()
{
    thread_local const JobQueue::Guest* guest = nullptr;
    return guest;
}

void runForGuest(const JobQueue::Guest* guest, const Job& job)
{
    const JobQueue::Guest* outer = std::exchange(guestOfThisThread(), guest);
    job();
    guestOfThisThread() = outer;
}

} // namespace

const JobQueue::Guest* JobQueue::currentGuest()
{
    return guestOfThisThread();
}

bool JobQueue::push(Job job, const Guest* guest)
{
    std::unique_lock lock(m_mutex);
    m_entries.push_back({std::move(job), guest});
    const bool enoughWorkers = m_entries.size() <= m_idleWorkers;
    lock.unlock();
    m_workerWakeUp.notify_one();
    if (guest)
        m_guestWakeUp.notify_all();
    return enoughWorkers;
}

void JobQueue::serveAsWorker()
{
    std::unique_lock lock(m_mutex);
    while (true) {
        ++m_idleWorkers;
        m_workerWakeUp.wait(lock, [this] { return m_closed || !m_entries.empty(); });
        --m_idleWorkers;
        if (m_entries.empty())
            return;
        takeAndRun(m_entries.begin(), lock);
    }
}

void JobQueue::serveAsGuest(const Guest& guest, const Job& first)
{
    runForGuest(&guest, first);
    std::unique_lock lock(m_mutex);
    while (guest.unfinishedJobs != 0) {
        if (const auto own = std::ranges::find(m_entries, &guest, &Entry::guest); own != m_entries.end())
            takeAndRun(own, lock);
        else
            m_guestWakeUp.wait(lock);
    }
}

void JobQueue::finishJobOf(Guest& guest)
{
    if (--guest.unfinishedJobs != 0)
        return;
    // Without the lock, the guest could go to sleep just after this call.
    const std::scoped_lock lock(m_mutex);
    m_guestWakeUp.notify_all();
}

void JobQueue::close()
{
    const std::scoped_lock lock(m_mutex);
    m_closed = true;
    m_workerWakeUp.notify_all();
}

void JobQueue::takeAndRun(const std::deque<Entry>::iterator& position, std::unique_lock<std::mutex>& lock)
{
    Entry entry = std::move(*position);
    m_entries.erase(position);
    lock.unlock();
    runForGuest(entry.guest, entry.job);
    entry.job = nullptr; // Destroying what it captured may use this queue.
    lock.lock();
}

} // namespace orrery::detail
