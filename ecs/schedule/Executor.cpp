#include "ecs/schedule/Executor.h"

#include "ecs/Error.h"
#include "ecs/detail/Text.h"
#include "ecs/schedule/detail/GroupedExecutor.h"
#include "ecs/schedule/detail/TbbMainGroup.h"
#include "ecs/schedule/detail/ThreadMainGroup.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <thread>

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
#ifdef ORRERY_TBB
    // oneTBB would lend an arena of one thread a second one, as soon as a worker group handed it a task.
    if (threadCount > 1) {
        requireValidGroups(threadCount, groups);
        return std::make_shared<detail::GroupedExecutor>(detail::makeTbbMainGroup(threadCount), std::move(groups));
    }
#endif
    return makeThreadExecutor(threadCount, std::move(groups));
}

std::shared_ptr<Executor> makeThreadExecutor(unsigned threadCount, std::vector<WorkerGroup> groups)
{
    requireValidGroups(threadCount, groups);
    if (threadCount == 1 && groups.empty())
        return std::make_shared<CallerExecutor>();
    return std::make_shared<detail::GroupedExecutor>(detail::makeThreadMainGroup(threadCount), std::move(groups));
}

unsigned defaultThreadCount()
{
#ifdef ORRERY_TBB
    const unsigned cores = detail::tbbCoreCount();
#else
    const unsigned cores = std::thread::hardware_concurrency();
#endif
    return std::clamp(cores, 1U, maxThreadCount);
}

} // namespace orrery
