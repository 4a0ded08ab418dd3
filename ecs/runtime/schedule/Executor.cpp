#include "ecs/runtime/schedule/Executor.h"

#include "ecs/base/Error.h"
#include "ecs/base/Text.h"
#include "ecs/runtime/schedule/detail/ThreadPool.h"

#include <algorithm>
#include <cstdint>
#include <list>
#include <numeric>
#include <set>
#include <thread>

namespace orrery {
namespace {

using detail::JobQueue;
using detail::ThreadPool;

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

/// Sends each task to its group. The main group is the caller and its workers.
class GroupedExecutor final : public Executor {
public:
    GroupedExecutor(unsigned mainThreadCount, std::vector<WorkerGroup> groups);
    GroupedExecutor(const GroupedExecutor&) = delete;
    GroupedExecutor& operator=(const GroupedExecutor&) = delete;
    ~GroupedExecutor() override;

    [[nodiscard]] unsigned threadCount() const override { return m_threadCount; }
    [[nodiscard]] unsigned currentThread() const override;
    void runGraph(const TaskGraph& graph, const Task& task) override;
    void runBatches(std::size_t count, const Task& task) override;
    void runInBackground(std::function<void()> work) override;

private:
    struct NamedPool {
        explicit NamedPool(WorkerGroup group) : name(std::move(group.name)), pool(group.threadCount) {}

        std::string name;
        ThreadPool pool;
    };
    class GraphRun;

    /// Null stands for the main group.
    ThreadPool* poolNamed(const std::string& name);
    ThreadPool* poolOfThisThread();

    unsigned m_threadCount;
    ThreadPool m_workers;
    std::list<NamedPool> m_groups; ///< Their threads report to the main group, so they must end before it.
    ThreadPool m_background;
};

/// Starts each task of a graph once those that it waits for have finished.
class GroupedExecutor::GraphRun {
public:
    GraphRun(GroupedExecutor& executor, const TaskGraph& graph, const Task& task)
        : m_executor(executor), m_graph(graph), m_task(task), m_waitingFor(graph.size())
    {
        for (const TaskNode& node : graph) {
            for (const std::size_t dependant : node.dependants)
                ++m_waitingFor[dependant];
        }
    }

    /// The caller works too, until all have run.
    void run()
    {
        m_executor.m_workers.queue().serveAsGuest(m_caller, [this] { startRoots(); });
    }

private:
    void startRoots()
    {
        // Listed first, because a root that has started brings other counts to zero.
        std::vector<std::size_t> roots;
        for (std::size_t node = 0; node < m_graph.size(); ++node) {
            if (m_waitingFor[node] == 0)
                roots.push_back(node);
        }
        // The caller runs the earliest that it may, which saves waking a thread for a graph with one root.
        const auto own = std::ranges::find(roots, nullptr, [this](std::size_t root) { return poolOf(root); });
        for (auto root = roots.begin(); root != roots.end(); ++root) {
            if (root != own)
                start(*root);
        }
        if (own != roots.end())
            runFrom(*own);
    }

    [[nodiscard]] ThreadPool* poolOf(std::size_t node) const { return m_executor.poolNamed(m_graph[node].group); }

    void start(std::size_t node)
    {
        ++m_caller.unfinishedJobs;
        ThreadPool* group = poolOf(node);
        const auto job = [this, node, &queue = m_executor.m_workers.queue()] {
            runFrom(node);
            queue.finishJobOf(m_caller);
        };
        (group ? *group : m_executor.m_workers).post(job, group ? nullptr : &m_caller);
    }

    /// Goes on with the first task of the same group that each one frees, so that a chain stays on one thread.
    void runFrom(std::size_t first)
    {
        const std::size_t none = m_graph.size();
        for (std::size_t next = first; next != none;) {
            const std::size_t node = std::exchange(next, none);
            m_task(node);
            for (const std::size_t dependant : m_graph[node].dependants) {
                if (--m_waitingFor[dependant] != 0)
                    continue;
                if (next == none && poolOf(dependant) == poolOf(node))
                    next = dependant;
                else
                    start(dependant);
            }
        }
    }

    GroupedExecutor& m_executor;
    const TaskGraph& m_graph;
    const Task& m_task;
    std::vector<std::atomic<std::size_t>> m_waitingFor;
    JobQueue::Guest m_caller;
};

GroupedExecutor::GroupedExecutor(unsigned mainThreadCount, std::vector<WorkerGroup> groups)
    : m_threadCount(std::transform_reduce(groups.begin(), groups.end(), mainThreadCount, std::plus(),
                                          std::mem_fn(&WorkerGroup::threadCount))),
      m_workers(mainThreadCount - 1), m_background(m_threadCount)
{
    // No other thread may stand in for a group's, so a refusal must show now rather than in a frame.
    for (WorkerGroup& group : groups) {
        auto& [name, pool] = m_groups.emplace_back(std::move(group));
        if (pool.ensureThreads(pool.size()) != pool.size())
            throw Error("Cannot start the worker group " + detail::inQuotes(name) +
                        ": the system allows no more threads.");
    }
}

GroupedExecutor::~GroupedExecutor()
{
    m_background.finish(); // That work may still use any member.
}

unsigned GroupedExecutor::currentThread() const
{
    unsigned first = m_workers.size() + 1;
    for (const NamedPool& group : m_groups) {
        if (const std::optional<unsigned> thread = group.pool.currentThread())
            return first + *thread;
        first += group.pool.size();
    }
    const std::optional<unsigned> worker = m_workers.currentThread();
    return worker ? *worker + 1 : 0;
}

void GroupedExecutor::runGraph(const TaskGraph& graph, const Task& task)
{
    // This thread may not join the main group, and waiting instead could leave its own group with no thread.
    if (poolOfThisThread()) {
        for (std::size_t node = 0; node < graph.size(); ++node)
            task(node);
        return;
    }
    GraphRun(*this, graph, task).run();
}

void GroupedExecutor::runBatches(std::size_t count, const Task& task)
{
    if (ThreadPool* pool = poolOfThisThread())
        pool->runBatches(count, task);
    else
        m_workers.runBatches(count, task);
}

void GroupedExecutor::runInBackground(std::function<void()> work)
{
    if (m_background.ensureThreads(1) == 0)
        work(); // The system allows no more threads, and a slow frame is better than lost work.
    else
        m_background.post(std::move(work));
}

ThreadPool* GroupedExecutor::poolNamed(const std::string& name)
{
    const auto group = std::ranges::find(m_groups, name, &NamedPool::name);
    return group == m_groups.end() ? nullptr : &group->pool;
}

ThreadPool* GroupedExecutor::poolOfThisThread()
{
    for (NamedPool& group : m_groups) {
        if (group.pool.currentThread())
            return &group.pool;
    }
    return nullptr;
}

void requireThreadCount(std::uint64_t count)
{
    if (count == 0 || count > maxThreadCount) {
        throw Error("Cannot run on " + std::to_string(count) + " threads: choose from 1 to " +
                    std::to_string(maxThreadCount) + '.');
    }
}

void requireValidGroups(unsigned mainThreadCount, const std::vector<WorkerGroup>& groups)
{
    requireThreadCount(mainThreadCount);
    std::uint64_t total = mainThreadCount;
    std::set<std::string_view> names;
    for (const WorkerGroup& group : groups) {
        if (group.name.empty())
            throw Error("Cannot make a worker group without a name.");
        if (!names.insert(group.name).second)
            throw Error("Cannot make two worker groups named " + detail::inQuotes(group.name) + '.');
        if (group.threadCount == 0)
            throw Error("Cannot make the worker group " + detail::inQuotes(group.name) + " with no threads.");
        total += group.threadCount;
    }
    requireThreadCount(total);
}

} // namespace

std::shared_ptr<Executor> makeExecutor(unsigned threadCount, std::vector<WorkerGroup> groups)
{
    requireValidGroups(threadCount, groups);
    if (threadCount == 1 && groups.empty())
        return std::make_shared<CallerExecutor>();
    return std::make_shared<GroupedExecutor>(threadCount, std::move(groups));
}

unsigned defaultThreadCount()
{
    return std::clamp(std::thread::hardware_concurrency(), 1U, maxThreadCount);
}

} // namespace orrery
