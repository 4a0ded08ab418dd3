#pragma once

#include "ecs/runtime/schedule/Schedule.h"
#include "ecs/runtime/schedule/Task.h"

namespace orrery::detail {

struct ScopeOutput {
    std::vector<Command> commands;
    std::vector<Launch> launches;
};

/// Where the running system or batch puts its commands and events. Each thread knows the scope that it is in, so the
/// same `Commands` object works inside and outside batches.
class Scope {
public:
    /// `depth` is 0 for a system, and counts nested batches from there.
    Scope(Registry& registry, SystemContext* system, std::uint32_t depth, std::uint64_t firstEvent = 0)
        : m_registry(&registry), m_system(system), m_depth(depth), m_nextEvent(firstEvent)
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

    /// `unregistered` stands in for the event's type until that can be registered.
    static void raise(Registry& registry, Event event, const NativeType* unregistered = nullptr);
    static void launch(Registry& registry, Launch task);
    static bool isRunningBodyOf(const SystemContext& system);

    [[nodiscard]] SystemContext* system() const { return m_system; }
    [[nodiscard]] std::uint32_t depth() const { return m_depth; }
    [[nodiscard]] ScopeOutput takeOutput() { return std::move(m_output); }
    void dropCommands() { m_output.commands.clear(); }

    /// Hands a finished batch's commands and events to the scope that the calling thread is in.
    void mergeOutwards();

private:
    Registry* m_registry;
    SystemContext* m_system;
    std::uint32_t m_depth;
    std::uint64_t m_nextEvent;
    ScopeOutput m_output;
    std::vector<std::pair<Event, const NativeType*>> m_events;
};

/// Splits rows into batches of the given size, or the running system's, runs them concurrently and waits.
/// Rethrows the earliest batch's exception after all have finished.
void runInBatches(Registry& registry, const std::shared_ptr<const RowSet>& rows, std::optional<std::size_t> batchSize,
                  const std::function<void(RowRange)>& body, bool serially = false);

/// What the work threw, as a message. Empty if it returned.
std::string failureOf(const std::function<void()>& work);

template <class Work>
TimeSpan timed(const Schedule& schedule, std::chrono::steady_clock::time_point origin, const Work& work)
{
    const auto start = schedule.now();
    work();
    return {schedule.executor().currentThread(), start - origin, schedule.now() - start};
}

} // namespace orrery::detail
