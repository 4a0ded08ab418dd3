#pragma once

#include <functional>
#include <memory>
#include <vector>

namespace orrery {

inline constexpr unsigned maxThreadCount = 256;

/// For each task, the later tasks that must wait for it.
using TaskGraph = std::vector<std::vector<std::size_t>>;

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
};

/// With one thread everything runs on the caller. There may be more threads than cores.
std::shared_ptr<Executor> makeExecutor(unsigned threadCount);

unsigned defaultThreadCount();

} // namespace orrery
