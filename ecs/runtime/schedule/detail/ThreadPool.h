#pragma once

#include "ecs/runtime/schedule/Executor.h"
#include "ecs/runtime/schedule/detail/JobQueue.h"

#include <optional>
#include <thread>

namespace orrery::detail {

/// Up to a fixed number of plain threads, started as jobs need them. Callable from any thread.
class ThreadPool {
public:
    explicit ThreadPool(unsigned size) : m_size(size) {}
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool() { finish(); }

    [[nodiscard]] unsigned size() const { return m_size; }
    [[nodiscard]] JobQueue& queue() const { return *m_queue; }

    /// Below `size`, or empty on a thread that is not this pool's.
    [[nodiscard]] std::optional<unsigned> currentThread() const;

    /// Returns how many threads are running, which is fewer than asked for if the system refuses more.
    unsigned ensureThreads(unsigned count);

    void post(Job job, const JobQueue::Guest* guest = nullptr);

    /// Runs them on the caller and on those of the pool's threads that are free.
    void runBatches(std::size_t count, const Executor::Task& task);

    /// Runs what is queued, and what that queues in turn, then ends the threads.
    void finish();

private:
    bool startThread();

    unsigned m_size;
    std::shared_ptr<JobQueue> m_queue = std::make_shared<JobQueue>(); ///< Shared, for a job that destroys the pool.
    std::mutex m_mutex;
    std::vector<std::thread> m_threads;
    bool m_finishing = false;
};

} // namespace orrery::detail
