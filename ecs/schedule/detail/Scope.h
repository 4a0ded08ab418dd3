#pragma once

#include "ecs/schedule/Executor.h"
#include "ecs/schedule/Queues.h"
#include "ecs/schedule/System.h"

namespace orrery::detail {

/// Where the running system or batch puts its commands and events. Each thread knows the scope that it is in, so the
/// same `Commands` object works inside and outside batches.
class Scope {
public:
    /// `depth` is 0 for a system, and counts nested batches from there.
    Scope(Registry& registry, SystemContext* system, std::uint32_t depth)
        : m_registry(&registry), m_system(system), m_depth(depth)
    {
    }

    class Entered {
    public:
        explicit Entered(Scope& scope);
        Entered(const Entered&) = delete;
        Entered& operator=(const Entered&) = delete;
        ~Entered();

    private:
        Scope* m_outer;
    };

    /// Null outside that registry's systems and batches.
    static Scope* current(const Registry& registry);

    /// Queues in the current scope, or in the registry. Returns the command's entity: for a spawn, its placeholder.
    static Entity submit(Registry& registry, Command command);

    static void raise(Registry& registry, TypeId type, Event event);

    [[nodiscard]] SystemContext* system() const { return m_system; }
    [[nodiscard]] std::uint32_t depth() const { return m_depth; }
    [[nodiscard]] std::vector<Command> takeCommands() { return std::move(m_commands); }

    /// Hands a finished batch's commands and events to the scope that the calling thread is in.
    void mergeOutwards();

private:
    Registry* m_registry;
    SystemContext* m_system;
    std::uint32_t m_depth;
    std::vector<Command> m_commands;
    std::vector<std::pair<TypeId, Event>> m_events;
};

/// Splits rows into batches of the given size, or the running system's, runs them concurrently and waits.
/// Rethrows the earliest batch's exception after all have finished.
void runInBatches(Registry& registry, const std::shared_ptr<const RowSet>& rows, std::optional<std::size_t> batchSize,
                  const std::function<void(RowRange)>& body);

template <class Work>
TimeSpan timed(const Executor& executor, std::chrono::steady_clock::time_point origin, const Work& work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return {executor.currentThread(), start - origin, std::chrono::steady_clock::now() - start};
}

} // namespace orrery::detail
