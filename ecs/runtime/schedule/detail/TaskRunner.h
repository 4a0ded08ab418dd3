#pragma once

#include "ecs/runtime/schedule/Task.h"

#include <condition_variable>
#include <mutex>

namespace orrery {
class Schedule;
} // namespace orrery

namespace orrery::detail {

struct SystemTask;

/// A schedule's running tasks. It keeps `ScheduleState::tasks` in step with them.
class TaskRunner {
public:
    explicit TaskRunner(Schedule& schedule) : m_schedule(schedule) {}

    /// `system` launched it, and may be null.
    void add(Launch launch, const SystemInfo* system);

    /// Whether the coroutine that is this system's body is under way.
    [[nodiscard]] bool isRunningBodyOf(const SystemInfo& system) const;

    /// Resumes each task whose wait is over, in order of launch. `seconds` is the length of the frame that is ending.
    void advance(double seconds);

    /// False once the tasks up to this id have finished. Sleeps while all of them wait for background work.
    bool waitUntilAFrameHelps(std::uint64_t lastId);

    /// Cancels the tasks with a higher id, which for 0 is all of them.
    void cancelAfter(std::uint64_t lastKept);

private:
    /// What background work shares with the runner, and may outlive it with.
    struct Signal {
        std::mutex mutex;
        std::condition_variable workReturned;
    };

    /// Guarded by the signal's mutex.
    struct Work {
        enum class State : std::uint8_t { Queued, Started, Over };

        State state = State::Queued;
        std::stop_source stop;
    };

    struct Running {
        TaskInfo info;
        /// Only a lease, which keeps a coroutine lambda's captures alive, and a name: its own, if no system launched
        /// it.
        SystemInfo system;
        Launch launch;
        Wait wait = {};
        std::shared_ptr<Work> work = {};
        bool finished = false;
    };

    bool isReady(Running& task, double seconds);
    void grant(Running& task);
    void resume(Running& task);
    void absorb(const Running& task, SystemTask& run, bool disables);
    void startWork(Running& task);
    void publish();

    Schedule& m_schedule;
    std::vector<std::shared_ptr<Running>> m_tasks;
    std::shared_ptr<Signal> m_signal = std::make_shared<Signal>();
    std::uint64_t m_lastId = 0;
};

} // namespace orrery::detail
