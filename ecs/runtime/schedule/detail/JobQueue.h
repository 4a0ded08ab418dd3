#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace orrery::detail {

/// A piece of work. It never throws.
using Job = std::function<void()>;

/// Jobs, oldest first, and the threads that wait for them. Workers take any job. A guest is a thread from outside
/// that helps while it waits, and takes only the jobs that are meant for it.
class JobQueue {
public:
    struct Guest {
        std::atomic<std::size_t> unfinishedJobs = 0;
    };

    /// The guest that the job on this thread was meant for, if any. It may be gone: use it only for `push`.
    static const Guest* currentGuest();

    /// False if no idle worker is left to take it.
    bool push(Job job, const Guest* guest);

    /// Runs jobs until the queue is closed and empty.
    void serveAsWorker();

    /// Runs `first`, then the guest's jobs until it has none unfinished.
    void serveAsGuest(const Guest& guest, const Job& first);

    /// Counts one of the guest's jobs as finished. After the last, the guest may be gone at once.
    void finishJobOf(Guest& guest);

    void close();

private:
    struct Entry {
        Job job;
        const Guest* guest = nullptr;
    };

    void takeAndRun(const std::deque<Entry>::iterator& position, std::unique_lock<std::mutex>& lock);

    std::mutex m_mutex;
    std::condition_variable m_workerWakeUp;
    std::condition_variable m_guestWakeUp;
    std::deque<Entry> m_entries;
    std::size_t m_idleWorkers = 0;
    bool m_closed = false;
};

} // namespace orrery::detail
