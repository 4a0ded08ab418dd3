#pragma once

#include "ecs/schedule/Executor.h"
#include "ecs/schedule/Queues.h"
#include "ecs/schedule/System.h"

namespace orrery {

class Schedule;

namespace detail {
class RegistryAccess;
} // namespace detail

/// Configures one system. Valid while its registry lives.
class SystemHandle {
public:
    SystemHandle(Schedule& schedule, std::string name) : m_schedule(&schedule), m_name(std::move(name)) {}

    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] const SystemInfo& info() const;

    /// It runs after the systems already in that phase.
    SystemHandle& inPhase(Phase phase);

    /// The size that `Query::splitThreads` uses, which users can then change.
    SystemHandle& inBatchesOf(std::uint32_t rows);

    SystemHandle& setEnabled(bool enabled);

private:
    Schedule* m_schedule;
    std::string m_name;
};

/// A registry's systems, and its position in the frame.
/// A frame drops the last frame's events, runs the systems, applies their commands and flushes queued destroys.
class Schedule {
public:
    explicit Schedule(Registry& registry);

    [[nodiscard]] const ScheduleState& state() const { return m_state; }

    /// A name that is taken gets a number added.
    SystemHandle add(std::string name, const std::shared_ptr<System>& system);

    /// Lists a system whose code is missing, so that its entry is not lost.
    SystemHandle addUnavailable(std::string name, std::string problem);

    /// Throws for an unknown name, as every call here does.
    [[nodiscard]] const SystemInfo& require(std::string_view name) const;

    /// Enabling a system forgets its failure.
    void configure(std::string_view name, const SystemSettings& settings);

    /// Moves a system to a position in the run order. If that lies among another phase's systems, it joins them.
    void move(std::string_view name, std::size_t position);

    /// Runs a whole frame, or the rest of the one in progress, with systems side by side where they can be.
    void runFrame();

    /// Runs the next system alone. The last one also ends the frame, unless changes are queued: applying those is a
    /// step of its own.
    void step();

    /// Runs a system now, even a disabled one, without moving on in the frame. Its commands stay queued.
    void runSystem(std::string_view name);

    /// Applies queued commands, then flushes queued destroys.
    void applyQueues();

    [[nodiscard]] const FrameTrace& trace() const { return m_trace; }

    /// A restore starts the trace afresh; this hands back what had run of the restored frame.
    void resumeTrace(FrameTrace trace) { m_trace = std::move(trace); }

    /// Systems and commands that have failed since the last call.
    [[nodiscard]] std::vector<Failure> takeFailures() { return std::exchange(m_failures, {}); }

    /// Keeps what `SystemRun::entitiesOf` needs, at the cost of copying generations as they change.
    void setTracingEntities(bool tracing) { m_tracingEntities = tracing; }

    [[nodiscard]] Executor& executor() const { return *m_executor; }
    void setExecutor(std::shared_ptr<Executor> executor);

    /// For loaders: takes a saved position, order and settings. It must list the same systems.
    void load(ScheduleState state);

private:
    friend class Registry;
    friend class detail::RegistryAccess;
    class Running;

    [[nodiscard]] std::size_t positionOf(std::string_view name) const;
    SystemHandle insert(SystemInfo info);
    void requireIdle() const;
    void beginFrame();
    void beginTrace();
    void endFrame();
    void runTogether(const std::vector<std::size_t>& positions);
    void restore(const ScheduleState& state, const detail::Queues& queues);

    Registry& m_registry;
    ScheduleState m_state;
    std::map<std::string, std::shared_ptr<System>, std::less<>> m_systems;
    detail::Queues m_queues;
    std::shared_ptr<Executor> m_executor;
    FrameTrace m_trace;
    std::vector<Failure> m_failures;
    std::chrono::steady_clock::time_point m_frameStart;
    bool m_running = false;
    bool m_tracingEntities = false;
};

} // namespace orrery
