#pragma once

#include "ecs/schedule/detail/MainGroup.h"

#include <list>

namespace orrery::detail {

/// Sends each task to its group. Worker groups and background work are always on plain threads: oneTBB's threads move
/// between arenas, so it cannot set any apart.
class GroupedExecutor final : public Executor {
public:
    GroupedExecutor(std::unique_ptr<MainGroup> mainGroup, std::vector<WorkerGroup> groups);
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
    std::unique_ptr<MainGroup> m_mainGroup;
    std::list<NamedPool> m_groups; ///< Their threads report to the main group, so they must end before it.
    ThreadPool m_background;
};

} // namespace orrery::detail
