#include "ecs/schedule/detail/GroupedExecutor.h"

#include "ecs/Error.h"
#include "ecs/detail/Text.h"

#include <algorithm>

namespace orrery::detail {
namespace {

unsigned threadsInAll(const MainGroup& mainGroup, const std::vector<WorkerGroup>& groups)
{
    unsigned total = mainGroup.threadCount();
    for (const WorkerGroup& group : groups)
        total += group.threadCount;
    return total;
}

} // namespace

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

    void startRoots(JobSet& jobs)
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
                start(jobs, *root);
        }
        if (own != roots.end())
            runFrom(jobs, *own);
    }

private:
    [[nodiscard]] ThreadPool* poolOf(std::size_t node) const { return m_executor.poolNamed(m_graph[node].group); }

    void start(JobSet& jobs, std::size_t node)
    {
        Job job = [this, &jobs, node] { runFrom(jobs, node); };
        if (ThreadPool* pool = poolOf(node))
            jobs.addTo(*pool, std::move(job));
        else
            jobs.addToMainGroup(std::move(job));
    }

    /// Goes on with the first task of the same group that each one frees, so that a chain stays on one thread.
    void runFrom(JobSet& jobs, std::size_t first)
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
                    start(jobs, dependant);
            }
        }
    }

    GroupedExecutor& m_executor;
    const TaskGraph& m_graph;
    const Task& m_task;
    std::vector<std::atomic<std::size_t>> m_waitingFor;
};

GroupedExecutor::GroupedExecutor(std::unique_ptr<MainGroup> mainGroup, std::vector<WorkerGroup> groups)
    : m_threadCount(threadsInAll(*mainGroup, groups)), m_mainGroup(std::move(mainGroup)), m_background(m_threadCount)
{
    // No other thread may stand in for a group's, so a refusal must show now rather than in a frame.
    for (WorkerGroup& group : groups) {
        auto& [name, pool] = m_groups.emplace_back(std::move(group));
        if (pool.ensureThreads(pool.size()) != pool.size())
            throw Error("Cannot start the worker group " + inQuotes(name) + ": the system allows no more threads.");
    }
}

GroupedExecutor::~GroupedExecutor()
{
    m_background.finish(); // That work may still use any member.
}

unsigned GroupedExecutor::currentThread() const
{
    unsigned first = m_mainGroup->threadCount();
    for (const NamedPool& group : m_groups) {
        if (const std::optional<unsigned> thread = group.pool.currentThread())
            return first + *thread;
        first += group.pool.size();
    }
    return m_mainGroup->currentThread();
}

void GroupedExecutor::runGraph(const TaskGraph& graph, const Task& task)
{
    // This thread may not join the main group, and waiting instead could leave its own group with no thread.
    if (poolOfThisThread()) {
        for (std::size_t node = 0; node < graph.size(); ++node)
            task(node);
        return;
    }
    GraphRun run(*this, graph, task);
    m_mainGroup->runJobs([&run](JobSet& jobs) { run.startRoots(jobs); });
}

void GroupedExecutor::runBatches(std::size_t count, const Task& task)
{
    if (ThreadPool* pool = poolOfThisThread())
        pool->runBatches(count, task);
    else
        m_mainGroup->runBatches(count, task);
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

} // namespace orrery::detail
