#include "ecs/schedule/Schedule.h"

#include "ecs/detail/RegistryAccess.h"
#include "ecs/detail/Text.h"
#include "ecs/schedule/detail/ApplyCommands.h"
#include "ecs/schedule/detail/SystemTask.h"

#include <algorithm>

namespace orrery {
namespace {

void sortByPhase(std::vector<SystemInfo>& systems)
{
    std::ranges::stable_sort(systems, {}, [](const SystemInfo& system) { return system.settings.phase; });
}

} // namespace

/// Spans one call that runs systems, and counts its time into the frame's.
class Schedule::Running {
public:
    explicit Running(Schedule& schedule) : m_schedule(schedule)
    {
        schedule.m_running = true;
        schedule.m_trace.threadCount = std::max(schedule.m_trace.threadCount, schedule.m_executor->threadCount());
        schedule.m_frameStart = std::chrono::steady_clock::now() - schedule.m_trace.duration;
    }
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;

    ~Running()
    {
        m_schedule.m_trace.duration = std::chrono::steady_clock::now() - m_schedule.m_frameStart;
        m_schedule.m_running = false;
    }

private:
    Schedule& m_schedule;
};

const SystemInfo& SystemHandle::info() const
{
    return m_schedule->require(m_name);
}

SystemHandle& SystemHandle::inPhase(Phase phase)
{
    m_schedule->configure(m_name, {info().settings.enabled, phase, info().settings.batchSize});
    return *this;
}

SystemHandle& SystemHandle::inBatchesOf(std::uint32_t rows)
{
    m_schedule->configure(m_name, {info().settings.enabled, info().settings.phase, rows});
    return *this;
}

SystemHandle& SystemHandle::setEnabled(bool enabled)
{
    m_schedule->configure(m_name, {enabled, info().settings.phase, info().settings.batchSize});
    return *this;
}

Schedule::Schedule(Registry& registry) : m_registry(registry), m_executor(makeExecutor(defaultThreadCount())) {}

SystemHandle Schedule::add(std::string name, const std::shared_ptr<System>& system)
{
    requireIdle();
    SystemInfo info{.name = std::move(name)};
    SystemDeclaration declaration(m_registry, info);
    system->declare(declaration);
    SystemHandle handle = insert(std::move(info));
    m_systems[handle.name()] = system;
    return handle;
}

SystemHandle Schedule::addUnavailable(std::string name, std::string problem)
{
    requireIdle();
    return insert({.name = std::move(name), .problem = std::move(problem)});
}

const SystemInfo& Schedule::require(std::string_view name) const
{
    return m_state.systems[positionOf(name)];
}

void Schedule::configure(std::string_view name, const SystemSettings& settings)
{
    requireIdle();
    const auto system = m_state.systems.begin() + static_cast<std::ptrdiff_t>(positionOf(name));
    const bool changesPhase = system->settings.phase != settings.phase;
    system->settings = settings;
    if (settings.enabled)
        system->failure.clear();
    if (changesPhase) {
        std::rotate(system, system + 1, m_state.systems.end());
        sortByPhase(m_state.systems);
    }
}

void Schedule::move(std::string_view name, std::size_t position)
{
    requireIdle();
    std::vector<SystemInfo>& systems = m_state.systems;
    const auto from = systems.begin() + static_cast<std::ptrdiff_t>(positionOf(name));
    if (position >= systems.size())
        throw Error("Cannot move " + from->name + ": there are only " + std::to_string(systems.size()) + " systems.");
    const auto to = systems.begin() + static_cast<std::ptrdiff_t>(position);
    from->settings.phase = to->settings.phase;
    if (from < to)
        std::rotate(from, from + 1, to + 1);
    else
        std::rotate(to, from, from + 1);
}

void Schedule::runFrame()
{
    requireIdle();
    beginFrame();
    const Running running(*this);
    std::vector<std::size_t> together;
    for (std::size_t position = 0; position < m_state.systems.size(); ++position) {
        const SystemInfo& system = m_state.systems[position];
        if (system.passed || !system.canRun())
            continue;
        if (system.access.exclusive) {
            runTogether(std::exchange(together, {}));
            runTogether({position});
        } else {
            together.push_back(position);
        }
    }
    runTogether(together);
    endFrame();
}

void Schedule::step()
{
    requireIdle();
    beginFrame();
    const Running running(*this);
    m_trace.stepped = true;
    if (const SystemInfo* next = m_state.next()) {
        const std::size_t position = positionOf(next->name);
        runTogether({position});
        for (SystemInfo& system : std::span(m_state.systems).first(position + 1))
            system.passed = true;
        if (m_state.next() || m_queues.commandCount() != 0 || m_registry.count(intrinsic::pending) != 0)
            return;
    }
    endFrame();
}

void Schedule::runSystem(std::string_view name)
{
    requireIdle();
    const SystemInfo& system = require(name);
    if (!system.problem.empty())
        throw Error("Cannot run " + system.name + ": " + system.problem);
    if (!m_state.inFrame)
        beginTrace();
    const Running running(*this);
    m_trace.stepped = true;
    runTogether({positionOf(name)});
}

void Schedule::applyQueues()
{
    if (detail::RegistryAccess::structureLocks(m_registry) != 0)
        throw Error("Cannot apply queued changes inside each(), a batch or a system that declares its access.");
    for (const CommandGroup& group : std::exchange(m_queues.commands, {})) {
        for (std::string& message : detail::applyCommands(m_registry, group))
            m_failures.push_back({m_state.frame, group.origin, std::move(message)});
    }
    detail::flushDestroys(m_registry);
}

void Schedule::setExecutor(std::shared_ptr<Executor> executor)
{
    requireIdle();
    m_executor = executor ? std::move(executor) : makeExecutor(1);
}

void Schedule::load(ScheduleState state)
{
    requireIdle();
    if (!std::ranges::is_permutation(state.systems, m_state.systems, {}, &SystemInfo::name, &SystemInfo::name))
        throw Error("Cannot load a schedule that lists other systems than this one.");
    m_state = std::move(state);
    sortByPhase(m_state.systems);
    beginTrace();
}

std::size_t Schedule::positionOf(std::string_view name) const
{
    if (const SystemInfo* system = m_state.find(name))
        return static_cast<std::size_t>(system - m_state.systems.data());
    std::vector<std::string> names(m_state.systems.size());
    std::ranges::transform(m_state.systems, names.begin(), &SystemInfo::name);
    throw Error("unknown system " + detail::inQuotes(name) + detail::suggestion(name, names));
}

SystemHandle Schedule::insert(SystemInfo info)
{
    if (info.name.empty())
        throw Error("a system needs a name");
    const std::string wanted = info.name;
    for (int number = 2; m_state.find(info.name); ++number)
        info.name = wanted + ' ' + std::to_string(number);
    SystemHandle handle(*this, info.name);
    m_state.systems.push_back(std::move(info));
    sortByPhase(m_state.systems);
    return handle;
}

void Schedule::requireIdle() const
{
    if (m_running)
        throw Error("Cannot change or run the schedule from inside a system.");
}

void Schedule::beginFrame()
{
    if (m_state.inFrame)
        return;
    ++m_state.frame;
    m_state.inFrame = true;
    for (std::vector<Event>& events : m_queues.events)
        events.clear();
    beginTrace();
}

void Schedule::beginTrace()
{
    m_trace = {};
    m_trace.frame = m_state.frame;
}

void Schedule::endFrame()
{
    applyQueues();
    m_state.inFrame = false;
    for (SystemInfo& system : m_state.systems)
        system.passed = false;
}

void Schedule::runTogether(const std::vector<std::size_t>& positions)
{
    if (positions.empty())
        return;
    const detail::Tables& tables = detail::RegistryAccess::tables(m_registry);
    const auto generations = m_tracingEntities ? tables[intrinsic::generation].freeze() : nullptr;
    m_queues.events.resize(m_registry.schema().size());

    std::vector<detail::SystemTask> tasks;
    TaskGraph graph(positions.size());
    for (const std::size_t position : positions) {
        const SystemInfo& system = m_state.systems[position];
        for (std::size_t earlier = 0; earlier < tasks.size(); ++earlier) {
            if (system.access.conflictsWith(tasks[earlier].info->access))
                graph[earlier].dependants.push_back(tasks.size());
        }
        tasks.push_back({m_systems.at(system.name).get(), &system});
    }
    m_executor->runGraph(graph, [&](std::size_t task) { tasks[task].run(m_registry, m_frameStart); });

    // Merging in schedule order is what makes the result independent of the threads.
    for (std::size_t i = 0; i < tasks.size(); ++i) {
        SystemInfo& system = m_state.systems[positions[i]];
        SystemRun& run = m_trace.runs.emplace_back(std::move(tasks[i].record));
        run.generations = generations;
        if (!run.failure.empty()) {
            system.settings.enabled = false;
            system.failure = run.failure;
            m_failures.push_back({m_state.frame, system.name, run.failure, true});
        }
        detail::enqueue(m_registry, {system.name, std::move(tasks[i].commands)});
    }
}

void Schedule::restore(const ScheduleState& state, const detail::Queues& queues)
{
    m_state = state;
    m_queues = queues;
    for (SystemInfo& system : m_state.systems) {
        if (system.problem.empty() && !m_systems.contains(system.name))
            system.problem = "Its code is not in this registry.";
    }
    beginTrace();
}

} // namespace orrery
