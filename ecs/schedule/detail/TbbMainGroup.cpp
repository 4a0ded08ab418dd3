#include "ecs/schedule/detail/TbbMainGroup.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>

namespace orrery::detail {
namespace {

class TbbJobSet final : public JobSet {
public:
    TbbJobSet(tbb::task_arena& arena, tbb::task_group& tasks) : m_arena(arena), m_tasks(tasks) {}

    void addToMainGroup(Job job) override
    {
        // From a worker group's thread, `run` would put the job in an arena of that thread's own.
        if (outsideSet() == this)
            m_arena.enqueue(m_tasks.defer(std::move(job)));
        else
            m_tasks.run(std::move(job));
    }

    void addTo(ThreadPool& pool, Job job) override
    {
        // A task group counts a deferred task as unfinished until it is destroyed, even if it is never run.
        auto hold = std::make_shared<tbb::task_handle>(m_tasks.defer([] {}));
        pool.post([this, hold = std::move(hold), work = std::move(job)] {
            outsideSet() = this;
            work();
            outsideSet() = nullptr;
        });
    }

private:
    /// The set whose job this thread is running outside the arena.
    static const TbbJobSet*& outsideSet()
    {
        thread_local const TbbJobSet* set = nullptr;
        return set;
    }

    tbb::task_arena& m_arena;
    tbb::task_group& m_tasks;
};

class TbbMainGroup final : public MainGroup {
public:
    explicit TbbMainGroup(unsigned threadCount) : m_threadCount(threadCount), m_arena(static_cast<int>(threadCount))
    {
        // Without this an arena gets no more threads than cores. The lowest of all live limits wins, so each
        // executor asks for the same one.
        if (threadCount > tbbCoreCount())
            m_limit.emplace(tbb::global_control::max_allowed_parallelism, maxThreadCount);
    }

    [[nodiscard]] unsigned threadCount() const override { return m_threadCount; }

    [[nodiscard]] unsigned currentThread() const override
    {
        return static_cast<unsigned>(std::max(tbb::this_task_arena::current_thread_index(), 0));
    }

    void runJobs(const std::function<void(JobSet&)>& begin) override
    {
        m_arena.execute([&] {
            tbb::task_group tasks;
            TbbJobSet jobs(m_arena, tasks);
            begin(jobs);
            tasks.wait();
        });
    }

    void runBatches(std::size_t count, const Executor::Task& task) override
    {
        m_arena.execute([&] {
            tbb::this_task_arena::isolate(
                [&] { tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner()); });
        });
    }

private:
    unsigned m_threadCount;
    std::optional<tbb::global_control> m_limit;
    tbb::task_arena m_arena;
};

} // namespace

std::unique_ptr<MainGroup> makeTbbMainGroup(unsigned threadCount)
{
    return std::make_unique<TbbMainGroup>(threadCount);
}

unsigned tbbCoreCount()
{
    return static_cast<unsigned>(tbb::info::default_concurrency());
}

} // namespace orrery::detail
