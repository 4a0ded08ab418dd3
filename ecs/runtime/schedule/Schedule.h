#pragma once

#include "ecs/runtime/schedule/Executor.h"
#include "ecs/runtime/schedule/System.h"
#include "ecs/runtime/schedule/SystemHandle.h"
#include "ecs/world/Queues.h"

#include <atomic>

namespace orrery {
class ScriptDebugger;

namespace detail {
class EventIndex;
class Observer;
class RegistryAccess;
class Scope;
struct SystemTask;
class TaskRunner;
} // namespace detail

/// A registry's systems, and its position in the frame.
/// A frame is a refresh, the systems by phase, the asynchronous tasks, the queued commands and the destroy flush.
/// Commands and undeclared systems may change the schedule; a system added during a frame waits for the next.
class Schedule {
public:
    explicit Schedule(Registry& registry);
    Schedule(const Schedule&) = delete;
    Schedule& operator=(const Schedule&) = delete;
    ~Schedule();

    [[nodiscard]] const ScheduleState& state() const { return m_state; }

    [[nodiscard]] const ScheduleProgress& progress() const { return m_progress; }

    // Arranging

    /// A name that is taken gets a number added.
    SystemHandle add(std::string name, const std::shared_ptr<System>& system);

    /// Gives a system other code, and keeps its place and settings. One that was disabled by failing is enabled again.
    /// `definition` is what a world file says of it besides those.
    void replace(std::string_view name, const std::shared_ptr<System>& system, Value definition = {});

    /// A system that applies the queued changes wherever it is placed.
    SystemHandle addSync(std::string name = "Sync");

    /// Lists a system whose code is missing, so that its entry is not lost.
    SystemHandle addUnavailable(std::string name, std::string problem);

    /// Throws for an unknown name, as every call here does.
    [[nodiscard]] const SystemInfo& require(std::string_view name) const;
    [[nodiscard]] SystemHandle handle(std::string_view name) { return {*this, require(name)}; }

    /// Enabling a system forgets its failure. Taking its pace or batch size away leaves a rate of 1 or a size of 0.
    void configure(std::string_view name, const SystemSettings& settings);

    /// A system's own rate counts the runs of its phase, so the two multiply.
    void setPace(Phase phase, Pace pace);

    /// Moves a system to a position in the run order. If that lies among another phase's systems, it joins them.
    void move(std::string_view name, std::size_t position);

    /// Tasks that it launched go on.
    void remove(std::string_view name);

    [[nodiscard]] Executor& executor() const { return *m_executor; }
    void setExecutor(std::shared_ptr<Executor> executor);

    /// For loaders: takes a saved position, order and settings. It must list the same systems.
    void load(ScheduleState state);
    /// Lets this registry restore the systems of snapshots that the other has made.
    void borrowCode(const Schedule& other) { m_code.insert(other.m_code.begin(), other.m_code.end()); }

    // Running

    /// Runs a whole frame, or the rest of the one in progress, with systems side by side where they can be.
    void runFrame();

    /// Runs a frame, and then more until every task launched by the end of that one has finished.
    /// While those tasks all wait for background work, it sleeps instead.
    void runToCompletion();

    /// Runs the next system alone. The last one also ends the frame, unless changes are queued or tasks are running:
    /// seeing to those is a step of its own.
    void step();

    // The parts of a frame, out of turn: these do not move on in the frame, and ignore paces.

    /// Drops the events, and brings the persistent queries up to date.
    void refresh();

    /// Runs even a disabled system. Its commands stay queued.
    void runSystem(std::string_view name);
    void runPhase(Phase phase);

    void applyCommands();
    void flushDestroys();

    /// Both of the above.
    void applyQueues();

    /// Waits for their background work to return, which is asked to stop.
    void cancelTasks();

    /// Whether a system or a command is running, and a check that none is.
    [[nodiscard]] bool isRunning() const { return m_running; }
    void requireIdle(std::string_view action) const;

    // What happened

    [[nodiscard]] const FrameTrace& trace() const { return m_trace; }

    /// A restore starts the trace afresh; this hands back what had run of the restored frame.
    void resumeTrace(FrameTrace trace) { m_trace = std::move(trace); }

    /// Systems, commands and tasks that have failed since the last call. One that has not been taken by the next run,
    /// or by the end of the world, is also printed on standard error.
    [[nodiscard]] std::vector<Failure> takeFailures();

    /// What systems have printed since the last call, or since the frame began. A Recorder puts it in its moments
    /// instead.
    [[nodiscard]] std::vector<LogLine> takeLog() { return std::exchange(m_log, {}); }
    /// Likewise, what they have drawn.
    [[nodiscard]] std::vector<DebugShape> takeShapes() { return std::exchange(m_shapes, {}); }

    /// Adds one entity's events of exactly that type, in order.
    void collectEvents(TypeId type, Entity owner, std::vector<Event>& found);

    /// A recorder follows the schedule through this. It may be null.
    void setObserver(detail::Observer* observer) { m_observer = observer; }
    [[nodiscard]] detail::Observer* observer() const { return m_observer; }

    /// The clock of all timings. It stands still while a script is paused.
    [[nodiscard]] std::chrono::steady_clock::time_point now() const
    {
        return std::chrono::steady_clock::now() - m_paused;
    }
    void addPausedTime(Duration time) { m_paused += time; }

    // Scripts

    /// It may be null, and must outlive its use. Step while it follows any system, so that no other runs beside that
    /// one.
    void setScriptDebugger(ScriptDebugger* debugger) { m_scriptDebugger = debugger; }
    [[nodiscard]] ScriptDebugger* scriptDebugger() const { return m_scriptDebugger; }

    /// Asks scripts that run for long to fail. Callable from any thread.
    void setInterrupted(bool interrupted) { m_interrupted = interrupted; }
    [[nodiscard]] bool isInterrupted() const { return m_interrupted.load(std::memory_order_relaxed); }

    /// Keeps what `SystemRun::entitiesOf` needs, at the cost of copying generations as they change.
    void setTracingEntities(bool tracing) { m_tracingEntities = tracing; }

private:
    friend class Registry;
    friend class SystemHandle;
    friend class detail::RegistryAccess;
    friend class detail::Scope; // It launches tasks.
    friend class detail::TaskRunner;
    class Running;
    enum class Turn : std::uint8_t { InFrame, OutOfTurn };

    struct Code {
        std::shared_ptr<System> system = {};
        const std::type_info* uniqueClass = nullptr;
        std::vector<PublishedQuery> declaredQueries = {};
        std::map<std::string, std::shared_ptr<const detail::Callable>, std::less<>> handlers = {};
        bool predatesFrames = false;
    };

    SystemHandle insert(SystemInfo info, Code code);
    SystemHandle addOnly(const std::type_info& type, const std::shared_ptr<System>& system);
    void setHandler(const SystemInfo& system, std::string name, detail::Callable callable);
    [[nodiscard]] const Code* codeOf(const SystemInfo& system) const;
    [[nodiscard]] System* objectOf(const SystemInfo& system) const;
    [[nodiscard]] SystemInfo* current(const SystemInfo& system);
    [[nodiscard]] std::size_t positionOf(std::string_view name) const;
    void beginChange();
    void noteRearranged() { m_progress = {m_progress.version + 1, 0}; }

    void restore(const ScheduleState& state, const detail::Queues& queues, std::uint64_t lastKeptTask);

    void notify(std::string_view handler, std::span<const detail::Argument> arguments);
    void beginFrame();
    void beginTrace();
    void endFrame();
    [[nodiscard]] bool hasWorkForFrameEnd() const;
    void runTogether(const std::vector<std::size_t>& positions, Turn turn);
    void markTurn(const SystemInfo& system);
    void merge(detail::SystemTask& task);
    void absorb(detail::SystemTask& task, Failure::Source source, bool disables);
    void report(Failure failure);
    void printUntakenFailures();
    void dropEvents();
    void dropQueues();

    Registry& m_registry;
    ScheduleState m_state;
    ScheduleProgress m_progress;
    std::map<std::shared_ptr<const void>, Code> m_code; // By lease.
    detail::Queues m_queues;
    std::unique_ptr<detail::EventIndex> m_eventIndex;
    std::shared_ptr<Executor> m_executor;
    std::unique_ptr<detail::TaskRunner> m_tasks;
    detail::Observer* m_observer = nullptr;
    FrameTrace m_trace;
    std::vector<Failure> m_failures;
    std::size_t m_printedFailures = 0;
    std::vector<LogLine> m_log;
    std::vector<DebugShape> m_shapes;
    ScriptDebugger* m_scriptDebugger = nullptr;
    std::atomic<bool> m_interrupted = false;
    Duration m_paused{};
    std::chrono::steady_clock::time_point m_frameStart;
    std::uint64_t m_timesCleared = 0;
    bool m_running = false;
    bool m_tracingEntities = false;
};

} // namespace orrery
