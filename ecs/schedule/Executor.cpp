#include "ecs/schedule/Executor.h"

#include "ecs/Error.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <optional>
#include <string>

namespace orrery {
namespace {

class CallerExecutor final : public Executor {
public:
    [[nodiscard]] unsigned threadCount() const override { return 1; }
    [[nodiscard]] unsigned currentThread() const override { return 0; }
    void runGraph(const TaskGraph& graph, const Task& task) override { runBatches(graph.size(), task); }

    void runBatches(std::size_t count, const Task& task) override
    {
        for (std::size_t i = 0; i < count; ++i)
            task(i);
    }
};

class GraphRun {
public:
    GraphRun(const TaskGraph& graph, const Executor::Task& task)
        : m_graph(graph), m_task(task), m_waitingFor(graph.size())
    {
    }

    void run()
    {
        for (const TaskNode& node : m_graph) {
            for (const std::size_t dependant : node.dependants)
                ++m_waitingFor[dependant];
        }
        std::vector<std::size_t> roots;
        for (std::size_t node = 0; node < m_graph.size(); ++node) {
            if (m_waitingFor[node] == 0)
                roots.push_back(node);
        }
        // A thread takes its newest task first, so this starts the earliest system soonest.
        for (; !roots.empty(); roots.pop_back())
            start(roots.back());
        m_group.wait();
    }

private:
    void start(std::size_t node)
    {
        m_group.run([this, node] {
            m_task(node);
            for (const std::size_t dependant : m_graph[node].dependants) {
                if (--m_waitingFor[dependant] == 0)
                    start(dependant);
            }
        });
    }

    const TaskGraph& m_graph;
    const Executor::Task& m_task;
    std::vector<std::atomic<std::size_t>> m_waitingFor;
    tbb::task_group m_group;
};

class TbbExecutor final : public Executor {
public:
    explicit TbbExecutor(unsigned threadCount) : m_threadCount(threadCount), m_arena(static_cast<int>(threadCount))
    {
        // Without this an arena gets no more threads than cores. The lowest of all live limits wins, so each
        // executor asks for the same one.
        if (threadCount > defaultThreadCount())
            m_limit.emplace(tbb::global_control::max_allowed_parallelism, maxThreadCount);
    }

    [[nodiscard]] unsigned threadCount() const override { return m_threadCount; }

    [[nodiscard]] unsigned currentThread() const override
    {
        return static_cast<unsigned>(std::max(tbb::this_task_arena::current_thread_index(), 0));
    }

    void runGraph(const TaskGraph& graph, const Task& task) override
    {
        m_arena.execute([&] { GraphRun(graph, task).run(); });
    }

    void runBatches(std::size_t count, const Task& task) override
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

std::shared_ptr<Executor> makeExecutor(unsigned threadCount)
{
    if (threadCount == 0 || threadCount > maxThreadCount) {
        throw Error("Cannot run on " + std::to_string(threadCount) + " threads: choose from 1 to " +
                    std::to_string(maxThreadCount) + '.');
    }
    if (threadCount == 1)
        return std::make_shared<CallerExecutor>();
    return std::make_shared<TbbExecutor>(threadCount);
}

unsigned defaultThreadCount()
{
    return std::clamp(static_cast<unsigned>(tbb::info::default_concurrency()), 1U, maxThreadCount);
}

} // namespace orrery
