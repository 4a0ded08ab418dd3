#pragma once

#include "ecs/schedule/Executor.h"
#include "ecs/schedule/detail/ThreadPool.h"

namespace orrery::detail {

/// A set of jobs that grows while it runs, and that one caller waits for. Its jobs may add more, from any thread.
class JobSet {
public:
    virtual ~JobSet() = default;

    virtual void addToMainGroup(Job job) = 0;
    virtual void addTo(ThreadPool& pool, Job job) = 0;
};

/// The threads that run whatever names no worker group. The caller is one of them.
class MainGroup {
public:
    virtual ~MainGroup() = default;

    [[nodiscard]] virtual unsigned threadCount() const = 0;
    [[nodiscard]] virtual unsigned currentThread() const = 0;

    /// Calls `begin` as the first job, then works until the whole set has run.
    virtual void runJobs(const std::function<void(JobSet&)>& begin) = 0;

    virtual void runBatches(std::size_t count, const Executor::Task& task) = 0;
};

} // namespace orrery::detail
