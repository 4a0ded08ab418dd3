#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace orrery {

inline constexpr unsigned maxThreadCount = 256;

struct TaskNode {
    std::vector<std::size_t> dependants = {}; ///< The later tasks that must wait for this one.
    std::string group = {};                   ///< The worker group to run on. An unknown name means the main group.
};

using TaskGraph = std::vector<TaskNode>;

/// Runs systems and their batches. Both calls return when all their tasks have; tasks never throw.
class Executor {
public:
    using Task = std::function<void(std::size_t)>;

    virtual ~Executor() = default;

    /// The calling thread counts as one.
    [[nodiscard]] virtual unsigned threadCount() const = 0;

    /// Below `threadCount`. Meaningful inside a task.
    [[nodiscard]] virtual unsigned currentThread() const = 0;

    virtual void runGraph(const TaskGraph& graph, const Task& task) = 0;

    /// May be called from a task. While it waits, the thread takes up nothing but these batches.
    virtual void runBatches(std::size_t count, const Task& task) = 0;

    /// Starts work that may outlast many frames, on no thread that a frame waits for. It never throws.
    /// An executor without workers runs it on the caller before returning.
    virtual void runInBackground(std::function<void()> work) { work(); }
};

/// With one thread everything runs on the caller. There may be more threads than cores.
std::shared_ptr<Executor> makeExecutor(unsigned threadCount);

unsigned defaultThreadCount();

} // namespace orrery
