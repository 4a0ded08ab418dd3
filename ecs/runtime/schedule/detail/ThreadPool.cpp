#include "ecs/runtime/schedule/detail/ThreadPool.h"

#include <algorithm>
#include <system_error>
#include <utility>

namespace orrery::detail {
namespace {

struct PoolSeat {
    const JobQueue* queue = nullptr;
    unsigned number = 0;
};

PoolSeat& seatOfThisThread()
{
    thread_local PoolSeat seat;
    return seat;
}

/// Batches that any number of threads claim one at a time. A helper that comes too late finds none left, and so never
/// touches the task, which is gone by then.
class BatchClaims {
public:
    BatchClaims(std::size_t count, const Executor::Task& task) : m_count(count), m_task(&task) {}

    void runUnclaimed()
    {
        std::size_t finished = 0;
        for (std::size_t batch = claim(); batch < m_count; batch = claim(), ++finished)
            (*m_task)(batch);
        const std::scoped_lock lock(m_mutex);
        m_finished += finished;
        if (m_finished == m_count)
            m_allFinished.notify_one();
    }

    void wait()
    {
        std::unique_lock lock(m_mutex);
        m_allFinished.wait(lock, [this] { return m_finished == m_count; });
    }

private:
    /// Relaxed, so that ThreadSanitizer sees no order between batches that would hide a race.
    std::size_t claim() { return m_next.fetch_add(1, std::memory_order_relaxed); }

    std::size_t m_count;
    const Executor::Task* m_task;
    std::atomic<std::size_t> m_next = 0;
    std::mutex m_mutex;
    std::condition_variable m_allFinished;
    std::size_t m_finished = 0;
};

} // namespace

std::optional<unsigned> ThreadPool::currentThread() const
{
    const PoolSeat& seat = seatOfThisThread();
    return seat.queue == m_queue.get() ? std::optional(seat.number) : std::nullopt;
}

unsigned ThreadPool::ensureThreads(unsigned count)
{
    const std::scoped_lock lock(m_mutex);
    while (m_threads.size() < count && startThread()) {
    }
    return static_cast<unsigned>(m_threads.size());
}

void ThreadPool::post(Job job, const JobQueue::Guest* guest)
{
    if (!m_queue->push(std::move(job), guest)) {
        const std::scoped_lock lock(m_mutex);
        startThread();
    }
}

void ThreadPool::runBatches(std::size_t count, const Executor::Task& task)
{
    if (count == 0)
        return;
    // When one of the pool's threads calls, the guest that it works for can stand in for it.
    const JobQueue::Guest* guest = JobQueue::currentGuest();
    const unsigned otherThreads = currentThread() && !guest ? m_size - 1 : m_size;
    const auto claims = std::make_shared<BatchClaims>(count, task);
    for (std::size_t helpers = std::min<std::size_t>(count - 1, otherThreads); helpers != 0; --helpers)
        post([claims] { claims->runUnclaimed(); }, guest);
    claims->runUnclaimed();
    claims->wait();
}

void ThreadPool::finish()
{
    {
        const std::scoped_lock lock(m_mutex);
        if (std::exchange(m_finishing, true))
            return;
    }
    m_queue->close();
    for (std::thread& thread : m_threads) {
        // A job may have held the last reference to the pool's owner, and no thread can wait for itself.
        if (thread.get_id() == std::this_thread::get_id())
            thread.detach();
        else
            thread.join();
    }
}

bool ThreadPool::startThread()
{
    if (m_finishing || m_threads.size() == m_size)
        return false;
    try {
        m_threads.emplace_back([queue = m_queue, number = static_cast<unsigned>(m_threads.size())] {
            seatOfThisThread() = {queue.get(), number};
            queue->serveAsWorker();
        });
    } catch (const std::system_error&) {
        return false;
    }
    return true;
}

} // namespace orrery::detail
