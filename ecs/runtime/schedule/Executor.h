#pragma once

#include "ecs/world/Trace.h"

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace orrery {

struct TaskNode {
    std::vector<std::size_t> dependants = {}; ///< The later tasks that must wait for this one.
    std::string group = {};                   ///< The worker group to run on. An unknown name means the main group.
};

using TaskGraph = std::vector<TaskNode>;

/// Threads set apart from the main group. They run the tasks that name them, those tasks' batches, and nothing else.
struct WorkerGroup {
    std::string name;
    unsigned threadCount = 1;
};

/// Runs systems and their batches. Both calls return when all their tasks have; tasks never throw.
class Executor {
public:
    using Task = std::function<void(std::size_t)>;

    virtual ~Executor() = default;

    /// Of all groups together. The calling thread counts as one, in the main group.
    [[nodiscard]] virtual unsigned threadCount() const = 0;

    /// Below `threadCount`: the main group comes first, then each worker group in order. Meaningful inside a task.
    [[nodiscard]] virtual unsigned currentThread() const = 0;

    /// Called from a task in a worker group, it runs the whole graph on that thread.
    virtual void runGraph(const TaskGraph& graph, const Task& task) = 0;

    /// May be called from a task, and stays in its group. While it waits, the thread takes up nothing but these
    /// batches.
    virtual void runBatches(std::size_t count, const Task& task) = 0;

    /// Starts work that may outlast many frames, on no thread that a frame waits for. It never throws.
    /// An executor without workers runs it on the caller before returning.
    virtual void runInBackground(std::function<void()> work) { std::exchange(work, nullptr)(); }
};

/// `threadCount` is the size of the main group, whose threads start when there is first work for them. With one
/// thread and no groups everything runs on the caller. There may be more threads than cores.
///
/// Background work gets up to `Executor::threadCount` further threads, and beyond that waits its turn. Destroying the
/// executor waits for all of it.
///
/// Throws for an empty, unnamed or repeated group, and for more than `maxThreadCount` threads in all.
std::shared_ptr<Executor> makeExecutor(unsigned threadCount, std::vector<WorkerGroup> groups = {});

/// The same: every executor here runs on plain threads.
inline std::shared_ptr<Executor> makeThreadExecutor(unsigned threadCount, std::vector<WorkerGroup> groups = {})
{
    return makeExecutor(threadCount, std::move(groups));
}

unsigned defaultThreadCount();

} // namespace orrery
