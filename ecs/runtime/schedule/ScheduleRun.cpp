// The part of Schedule that runs frames and their parts.

#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/runtime/query/detail/QueryCore.h"
#include "ecs/runtime/schedule/detail/ApplyCommands.h"
#include "ecs/runtime/schedule/detail/Observer.h"
#include "ecs/runtime/schedule/detail/TaskRunner.h"

#include <algorithm>
#include <iostream>

namespace orrery {
namespace {

/// For a game that only runs phases or single systems, so that no frame ever drops them.
constexpr std::size_t mostUntakenShapes = 100'000;

/// The next systems that can share one graph: up to one that runs alone, or else that one.
template <class IsChosen>
std::vector<std::size_t> nextStretch(const std::vector<SystemInfo>& systems, const IsChosen& isChosen,
                                     std::size_t first = 0)
{
    std::vector<std::size_t> positions;
    for (std::size_t position = first; position < systems.size(); ++position) {
        if (!isChosen(systems[position]))
            continue;
        if (systems[position].access.runsAlone())
            return positions.empty() ? std::vector{position} : positions;
        positions.push_back(position);
    }
    return positions;
}

/// Makes each task wait for the earlier ones that it conflicts with, mostly by way of others, so that the edges are
/// few.
class AccessOrder {
public:
    explicit AccessOrder(TaskGraph& graph) : m_graph(graph) {}

    void add(std::size_t task, const Access& access, const Schema& schema)
    {
        if (m_graph.size() == 1)
            return;
        for (const bool writes : {false, true}) {
            for (const TypeId declared : writes ? access.writes : access.reads) {
                use(task, m_users[declared], writes);
                for (const TypeId subtype : schema.subtypesOf(declared))
                    use(task, m_users[subtype], writes);
            }
        }
    }

private:
    struct Users {
        std::optional<std::size_t> writer;
        std::vector<std::size_t> readers; ///< Since that one.
    };

    void use(std::size_t task, Users& users, bool writes)
    {
        if (users.writer)
            link(*users.writer, task);
        if (!writes) {
            users.readers.push_back(task);
            return;
        }
        for (const std::size_t reader : std::exchange(users.readers, {}))
            link(reader, task);
        users.writer = task;
    }

    void link(std::size_t earlier, std::size_t task)
    {
        if (std::vector<std::size_t>& dependants = m_graph[earlier].dependants;
            earlier != task && (dependants.empty() || dependants.back() != task))
            dependants.push_back(task);
    }

    TaskGraph& m_graph;
    std::map<TypeId, Users> m_users;
};

void countFrame(ScheduleState& state, double seconds)
{
    const auto wait = [seconds](std::optional<Waited>& waited, bool hadTurn) {
        if (!waited)
            return;
        waited->seconds += seconds;
        if (hadTurn && waited->turns != std::numeric_limits<std::uint32_t>::max())
            ++waited->turns;
    };
    for (SystemInfo& system : state.systems) {
        system.passed = false;
        wait(system.waited, state.isDue(system.settings.phase));
    }
    for (auto& [phase, paced] : state.phases) {
        if (state.isDue(phase))
            paced.waited.emplace();
        wait(paced.waited, true);
    }
}

} // namespace

/// Spans one call that runs systems, and counts its time into the frame's.
class Schedule::Running {
public:
    Running(Schedule& schedule, Turn turn) : m_schedule(schedule)
    {
        schedule.beginChange();
        schedule.requireIdle("run the schedule");
        schedule.printUntakenFailures();
        if (schedule.m_observer)
            schedule.m_observer->beforeRun();
        else if (turn == Turn::OutOfTurn && schedule.m_shapes.size() > mostUntakenShapes)
            schedule.m_shapes.clear();
        if (turn == Turn::InFrame)
            schedule.beginFrame();
        else if (!schedule.m_state.inFrame)
            schedule.beginTrace();
        schedule.m_running = true;
        schedule.m_trace.threadCount = std::max(schedule.m_trace.threadCount, schedule.m_executor->threadCount());
        schedule.m_frameStart = schedule.now() - schedule.m_trace.duration;
    }
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;

    ~Running()
    {
        m_schedule.m_trace.duration = m_schedule.now() - m_schedule.m_frameStart;
        m_schedule.m_running = false;
        if (m_schedule.m_observer)
            m_schedule.m_observer->afterRun(m_schedule.m_trace);
    }

private:
    Schedule& m_schedule;
};

void Schedule::runFrame()
{
    const Running running(*this, Turn::InFrame);
    const auto isWaiting = [this](const SystemInfo& system) { return m_state.isWaiting(system); };
    for (std::vector<std::size_t> stretch;
         !(stretch = nextStretch(m_state.systems, isWaiting, m_progress.turn)).empty();)
        runTogether(stretch, Turn::InFrame);
    endFrame();
}

void Schedule::runToCompletion()
{
    runFrame();
    const std::uint64_t last = m_state.tasks.empty() ? 0 : m_state.tasks.back().id;
    while (m_tasks->waitUntilAFrameHelps(last))
        runFrame();
}

void Schedule::step()
{
    const Running running(*this, Turn::InFrame);
    m_trace.stepped = true;
    if (const SystemInfo* next = m_state.next()) {
        runTogether({positionOf(next->name)}, Turn::InFrame);
        if (m_state.next() || hasWorkForFrameEnd())
            return;
    }
    endFrame();
}

void Schedule::refresh()
{
    beginChange();
    if (!m_observer) // A recorder gives them to its next moment.
        m_shapes.clear();
    dropEvents();
    detail::RegistryAccess::queries(m_registry).persistent.refresh(m_registry);
}

void Schedule::runSystem(std::string_view name)
{
    if (const SystemInfo& system = require(name); !system.problem.empty())
        throw Error("Cannot run " + system.name + ": " + system.problem);
    const Running running(*this, Turn::OutOfTurn);
    m_trace.stepped = true;
    runTogether({positionOf(name)}, Turn::OutOfTurn);
}

void Schedule::runPhase(Phase phase)
{
    const Running running(*this, Turn::OutOfTurn);
    std::set<std::shared_ptr<const void>> waiting;
    for (const SystemInfo& system : m_state.systems) {
        if (system.settings.phase == phase)
            waiting.insert(system.lease);
    }
    const auto isWaiting = [&](const SystemInfo& system) { return system.canRun() && waiting.contains(system.lease); };
    while (std::ranges::any_of(m_state.systems, isWaiting)) {
        const std::vector<std::size_t> positions = nextStretch(m_state.systems, isWaiting);
        for (const std::size_t position : positions)
            waiting.erase(m_state.systems[position].lease);
        runTogether(positions, Turn::OutOfTurn);
    }
}

void Schedule::applyCommands()
{
    detail::RegistryAccess::guard(m_registry).beginChange("apply queued changes");
    detail::registerQueuedTypes(m_registry);
    // A command may clear the entities, which drops the commands behind it too.
    const auto goesOn = [this, timesCleared = m_timesCleared] { return m_timesCleared == timesCleared; };
    for (const CommandGroup& group : std::exchange(m_queues.commands, {})) {
        for (std::string& message : detail::applyCommands(m_registry, group, goesOn))
            report({m_state.frame, group.origin, std::move(message), Failure::Source::Command});
    }
}

void Schedule::flushDestroys()
{
    detail::RegistryAccess::guard(m_registry).beginChange("flush queued destroys");
    detail::flushDestroys(m_registry);
}

void Schedule::applyQueues()
{
    applyCommands();
    flushDestroys();
}

void Schedule::cancelTasks()
{
    beginChange();
    m_tasks->cancelAfter(0);
}

void Schedule::notify(std::string_view handler, std::span<const detail::Argument> arguments)
{
    detail::RegistryAccess::guard(m_registry).beginChange("notify the systems");
    std::vector<detail::SystemTask> tasks;
    for (const SystemInfo& system : m_state.systems) {
        const Code* code = codeOf(system);
        if (!code || !system.problem.empty() || (!system.settings.enabled && handler != sceneUnloaded))
            continue;
        if (const auto found = code->handlers.find(handler); found != code->handlers.end()) {
            found->second->check(system.name + "'s " + found->first + " handler", arguments, typeid(void));
            SystemInfo undeclared = system;
            undeclared.access = {.reads = {}, .writes = {}, .entityTypes = {}, .exclusive = true};
            tasks.push_back({std::move(undeclared), [callable = found->second, arguments](SystemContext& context) {
                                 (*callable)(&context.registry, arguments);
                             }});
        }
    }
    for (detail::SystemTask& task : tasks) {
        if (!current(task.info))
            continue;
        task.prepare(m_registry);
        task.run(m_registry, m_frameStart);
        absorb(task, Failure::Source::System, true);
    }
}

void Schedule::beginFrame()
{
    if (m_state.inFrame)
        return;
    refresh();
    m_log.clear();
    ++m_state.frame;
    m_state.inFrame = true;
    beginTrace();
}

void Schedule::beginTrace()
{
    m_trace = {};
    m_trace.frame = m_state.frame;
}

void Schedule::endFrame()
{
    const bool isIdle = !hasWorkForFrameEnd();
    const double seconds = frameSeconds(m_registry);
    m_tasks->advance(seconds);
    applyQueues();
    m_state.inFrame = false;
    countFrame(m_state, seconds);
    noteRearranged();
    if (m_observer)
        m_observer->afterFrame(isIdle);
    std::erase_if(m_code, [](const auto& entry) { return entry.first.use_count() == 1; });
}

bool Schedule::hasWorkForFrameEnd() const
{
    return m_queues.commandCount() != 0 || m_registry.count(intrinsic::pending) != 0 || !m_state.tasks.empty();
}

void Schedule::markTurn(const SystemInfo& system)
{
    SystemInfo* listed = current(system);
    for (SystemInfo& earlier : std::span(m_state.systems.data(), listed + 1).subspan(m_progress.turn))
        earlier.passed = true;
    m_progress.turn = static_cast<std::size_t>(listed - m_state.systems.data());
    if (listed->settings.pace)
        listed->waited.emplace();
}

void Schedule::runTogether(const std::vector<std::size_t>& positions, Turn turn)
{
    // The first may rearrange the schedule, so it is marked before it runs. The rest cannot, and are marked as merged.
    if (turn == Turn::InFrame)
        markTurn(m_state.systems[positions.front()]);
    const detail::Tables& tables = detail::RegistryAccess::tables(m_registry);
    const auto generations = m_tracingEntities ? tables[intrinsic::generation].freeze() : nullptr;

    std::vector<detail::SystemTask> tasks;
    tasks.reserve(positions.size());
    TaskGraph graph(positions.size());
    AccessOrder order(graph);
    for (const std::size_t position : positions) {
        const SystemInfo& system = m_state.systems[position];
        order.add(tasks.size(), system.access, m_registry.schema());
        graph[tasks.size()].group = system.settings.group;
        tasks.push_back({system, [object = objectOf(system)](SystemContext& context) { object->run(context); }});
        tasks.back().prepare(m_registry);
    }
    if (m_observer)
        m_observer->beforeSystems(tasks);
    const auto run = [&](std::size_t task) {
        if (m_observer)
            m_observer->beforeSystem(task);
        tasks[task].run(m_registry, m_frameStart);
        if (m_observer)
            m_observer->afterSystem(task);
    };
    // Whatever an undeclared system touches, such as a window, may belong to the calling thread.
    if (tasks.size() == 1 && graph.front().group.empty())
        run(0);
    else
        m_executor->runGraph(graph, run);

    // Merging in schedule order is what makes the result independent of the threads.
    for (std::size_t task = 0; task < tasks.size(); ++task) {
        if (turn == Turn::InFrame && task != 0)
            markTurn(tasks[task].info);
        tasks[task].record.generations = generations;
        merge(tasks[task]);
        if (m_observer)
            m_observer->afterMerge(task);
    }
}

void Schedule::merge(detail::SystemTask& task)
{
    absorb(task, Failure::Source::System, true);
    const bool succeeded = task.record.failure.empty();
    m_trace.runs.push_back(std::move(task.record));
    SystemInfo* system = current(task.info);
    if (system && system->access.exclusive) {
        std::vector<PublishedQuery> queries = codeOf(*system)->declaredQueries;
        for (const detail::TermPlan* plan : task.queriesRun)
            queries.push_back(detail::QueryCore::describe(m_registry, *plan));
        if (queries != system->queries) {
            system->queries = std::move(queries);
            noteRearranged();
        }
    }
    if (system && system->settings.once && succeeded)
        remove(task.info.name);
}

void Schedule::absorb(detail::SystemTask& task, Failure::Source source, bool disables)
{
    const std::string& failure = task.record.failure;
    if (!failure.empty()) {
        SystemInfo* system = disables ? current(task.info) : nullptr;
        if (system) {
            system->settings.enabled = false;
            system->failure = failure;
            noteRearranged();
        }
        report({m_state.frame, task.info.name, failure, source, system != nullptr});
    }
    std::ranges::move(task.log, std::back_inserter(m_log));
    for (DebugShape& shape : task.shapes) {
        shape.system = task.info.name;
        m_shapes.push_back(std::move(shape));
    }
    detail::enqueue(m_registry, {task.info.name, std::move(task.output.commands)});
    for (detail::Launch& launch : task.output.launches)
        m_tasks->add(std::move(launch), &task.info);
}

std::vector<Failure> Schedule::takeFailures()
{
    m_printedFailures = 0;
    return std::exchange(m_failures, {});
}

void Schedule::report(Failure failure)
{
    if (m_observer)
        m_observer->noteFailure(failure);
    m_failures.push_back(std::move(failure));
}

void Schedule::printUntakenFailures()
{
    for (; m_printedFailures < m_failures.size(); ++m_printedFailures)
        std::cerr << "orrery: error: " << m_failures[m_printedFailures].text() << '\n';
}

void Schedule::dropEvents()
{
    // If the running system fails, its events are told by their numbers, so those must go on rising.
    const std::uint32_t runs = detail::Scope::current(m_registry) ? m_queues.eventRuns : 0;
    m_queues.dropEvents();
    m_queues.eventRuns = runs;
}

void Schedule::dropQueues()
{
    ++m_timesCleared;
    m_queues.commands.clear();
    dropEvents();
    if (detail::Scope* scope = detail::Scope::current(m_registry))
        scope->dropCommands();
}

} // namespace orrery
