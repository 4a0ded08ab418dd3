#include "ecs/runtime/schedule/detail/TaskRunner.h"

#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/runtime/schedule/detail/Observer.h"

#include <algorithm>

namespace orrery::detail {

void TaskRunner::add(Launch launch, const SystemInfo* system)
{
    const SystemInfo launcher =
        system && system->lease ? SystemInfo{.name = system->name, .lease = system->lease} : SystemInfo{launch.name};
    TaskInfo info{++m_lastId, launch.name, launcher.lease ? launcher.name : "", m_schedule.state().frame};
    Running& task = *m_tasks.emplace_back(std::make_shared<Running>(Running{info, launcher, std::move(launch)}));
    task.wait.resume = task.launch.task->start(task.wait);
    m_schedule.m_state.tasks.push_back(std::move(info));
}

bool TaskRunner::isRunningBodyOf(const SystemInfo& system) const
{
    return std::ranges::any_of(
        m_tasks, [&](const auto& task) { return task->launch.isSystemBody && task->system.lease == system.lease; });
}

void TaskRunner::advance(double seconds)
{
    if (m_tasks.empty())
        return;
    // A copy, since a task may launch others or, with full access, cancel them.
    for (const std::shared_ptr<Running>& task : std::vector(m_tasks)) {
        if (task->finished || !isReady(*task, seconds))
            continue;
        if (task->wait.kind == TaskInfo::Awaits::Grant) {
            const ObservedCode observed(m_schedule.m_observer, task->info.system);
            grant(*task);
        }
        if (!task->finished)
            resume(*task);
    }
    std::erase_if(m_tasks, [](const auto& task) { return task->finished; });
    publish();
}

bool TaskRunner::waitUntilAFrameHelps(std::uint64_t lastId)
{
    std::vector<const Running*> awaited;
    for (const std::shared_ptr<Running>& task : m_tasks) {
        if (task->info.id <= lastId)
            awaited.push_back(task.get());
    }
    if (awaited.empty())
        return false;
    const auto isTimed = [](const Running* task) {
        return task->wait.kind == TaskInfo::Awaits::Timer && task->info.remaining > 0;
    };
    if (frameSeconds(m_schedule.m_registry) == 0 && std::ranges::all_of(awaited, isTimed))
        throw Error("The task " + awaited.front()->info.name +
                    " waits for simulated time, but Time.dt lets none pass.");
    const auto needsAFrame = [](const Running* task) { return !task->work || task->work->state == Work::State::Over; };
    std::unique_lock lock(m_signal->mutex);
    m_signal->workReturned.wait(lock, [&] { return std::ranges::any_of(awaited, needsAFrame); });
    return true;
}

void TaskRunner::cancelAfter(std::uint64_t lastKept)
{
    const auto first = std::ranges::find_if(m_tasks, [lastKept](const auto& task) { return task->info.id > lastKept; });
    std::vector<std::shared_ptr<Running>> cancelled(first, m_tasks.end());
    m_tasks.erase(first, m_tasks.end());
    for (const std::shared_ptr<Running>& task : cancelled) {
        task->finished = true;
        if (task->work)
            task->work->stop.request_stop();
    }
    // Work that has started uses its coroutine's frame, so that must outlive it. The rest will not start now.
    std::unique_lock lock(m_signal->mutex);
    m_signal->workReturned.wait(lock, [&cancelled] {
        return std::ranges::none_of(
            cancelled, [](const auto& task) { return task->work && task->work->state == Work::State::Started; });
    });
    lock.unlock();
    cancelled.clear();
    publish();
}

bool TaskRunner::isReady(Running& task, double seconds)
{
    switch (task.wait.kind) {
    case TaskInfo::Awaits::Frames:
        return --task.info.remaining <= 0;
    case TaskInfo::Awaits::Timer:
        task.info.remaining -= seconds;
        return task.info.remaining <= task.wait.amount * timeTolerance;
    case TaskInfo::Awaits::Work: {
        const std::scoped_lock lock(m_signal->mutex);
        return task.work->state == Work::State::Over;
    }
    default:
        return true;
    }
}

void TaskRunner::grant(Running& task)
{
    Registry& registry = m_schedule.m_registry;
    const Wait& wait = task.wait;
    SystemTask run{task.system, [&wait](SystemContext& context) {
                       try {
                           wait.granted(context);
                       } catch (...) {
                           *wait.error = std::current_exception();
                           throw;
                       }
                   }};
    try {
        SystemDeclaration declaration(registry, run.info);
        RegistryAccess::tables(registry).orUnregister([&] { wait.declare(declaration); });
        declaration.finish();
        if (!run.info.problem.empty())
            throw Error(run.info.problem);
    } catch (...) {
        *wait.error = std::current_exception();
        return;
    }
    run.prepare(registry);
    run.run(registry, m_schedule.m_frameStart);
    run.record.failure.clear(); // The coroutine gets the exception, and may catch it.
    absorb(task, run, false);
}

void TaskRunner::resume(Running& task)
{
    task.work.reset();
    // It declares nothing here, so any other way to the world throws.
    SystemTask run{task.system, [&task](SystemContext&) {
                       task.wait.resume.resume();
                       task.finished = task.launch.task->await_ready();
                       if (task.finished)
                           task.launch.task->await_resume();
                   }};
    run.prepare(m_schedule.m_registry);
    run.run(m_schedule.m_registry, m_schedule.m_frameStart);
    if (!run.record.failure.empty() && !task.launch.isSystemBody)
        run.record.failure = task.info.name + ": " + run.record.failure;
    absorb(task, run, task.launch.isSystemBody);
    task.info.awaits = task.wait.kind;
    task.info.remaining = task.wait.amount;
    if (!task.finished && task.wait.kind == TaskInfo::Awaits::Work)
        startWork(task);
}

void TaskRunner::absorb(const Running& task, SystemTask& run, bool disables)
{
    run.info.name = task.info.system;
    m_schedule.absorb(run, Failure::Source::Task, disables);
}

void TaskRunner::startWork(Running& task)
{
    task.work = std::make_shared<Work>();
    m_schedule.executor().runInBackground([signal = m_signal, work = task.work, body = task.wait.work] {
        std::unique_lock lock(signal->mutex);
        if (!work->stop.stop_requested()) {
            work->state = Work::State::Started;
            lock.unlock();
            body(work->stop.get_token());
            lock.lock();
        }
        work->state = Work::State::Over;
        signal->workReturned.notify_all();
    });
}

void TaskRunner::publish()
{
    std::vector<TaskInfo>& published = m_schedule.m_state.tasks;
    published.resize(m_tasks.size());
    std::ranges::transform(m_tasks, published.begin(), [](const auto& task) { return task->info; });
}

} // namespace orrery::detail
