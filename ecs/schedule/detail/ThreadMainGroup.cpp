#include "ecs/schedule/detail/ThreadMainGroup.h"

namespace orrery::detail {
namespace {

class ThreadJobSet final : public JobSet {
public:
    explicit ThreadJobSet(ThreadPool& workers) : m_workers(workers) {}

    void addToMainGroup(Job job) override { m_workers.post(counted(std::move(job)), &m_caller); }
    void addTo(ThreadPool& pool, Job job) override { pool.post(counted(std::move(job))); }
    void run(const Job& first) { m_workers.queue().serveAsGuest(m_caller, first); }

private:
    Job counted(Job job)
    {
        ++m_caller.unfinishedJobs;
        return [this, work = std::move(job)] {
            work();
            m_workers.queue().finishJobOf(m_caller);
        };
    }

    ThreadPool& m_workers;
    JobQueue::Guest m_caller;
};

class ThreadMainGroup final : public MainGroup {
public:
    explicit ThreadMainGroup(unsigned threadCount) : m_workers(threadCount - 1) {}

    [[nodiscard]] unsigned threadCount() const override { return m_workers.size() + 1; }

    [[nodiscard]] unsigned currentThread() const override
    {
        const std::optional<unsigned> worker = m_workers.currentThread();
        return worker ? *worker + 1 : 0;
    }

    void runJobs(const std::function<void(JobSet&)>& begin) override
    {
        ThreadJobSet jobs(m_workers);
        jobs.run([&] { begin(jobs); });
    }

    void runBatches(std::size_t count, const Executor::Task& task) override { m_workers.runBatches(count, task); }

private:
    ThreadPool m_workers;
};

} // namespace

std::unique_ptr<MainGroup> makeThreadMainGroup(unsigned threadCount)
{
    return std::make_unique<ThreadMainGroup>(threadCount);
}

} // namespace orrery::detail
