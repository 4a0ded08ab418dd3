// The part of Schedule that arranges systems. ScheduleRun.cpp runs them.

#include "ecs/runtime/schedule/Schedule.h"

#include "ecs/base/Named.h"
#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/runtime/schedule/detail/EventIndex.h"
#include "ecs/runtime/schedule/detail/TaskRunner.h"

namespace orrery {
namespace {

void sortByPhase(std::vector<SystemInfo>& systems)
{
    std::ranges::stable_sort(systems, {}, [](const SystemInfo& system) { return system.settings.phase; });
}

class SyncSystem final : public System {
public:
    void run(SystemContext& context) override { context.registry.schedule().applyQueues(); }
};

} // namespace

Schedule::Schedule(Registry& registry)
    : m_registry(registry), m_eventIndex(std::make_unique<detail::EventIndex>()),
      m_executor(makeExecutor(defaultThreadCount())), m_tasks(std::make_unique<detail::TaskRunner>(*this))
{
}

Schedule::~Schedule()
{
    printUntakenFailures();
}

SystemHandle Schedule::add(std::string name, const std::shared_ptr<System>& system)
{
    if (!system)
        throw Error("Cannot add system " + name + ": it is null.");
    return insert({.name = std::move(name)}, {system});
}

void Schedule::replace(std::string_view name, const std::shared_ptr<System>& system, Value definition)
{
    beginChange();
    requireIdle("replace a system");
    const auto position = static_cast<std::ptrdiff_t>(positionOf(name));
    const std::vector<SystemInfo> before = m_state.systems;
    const SystemInfo& old = *(before.begin() + position);
    m_state.systems.erase(m_state.systems.begin() + position);
    SystemInfo fresh;
    try {
        fresh = add(old.name, system).info();
    } catch (...) {
        m_state.systems = before;
        throw;
    }
    const std::optional<std::uint32_t> batchSize =
        old.settings.batchSize ? old.settings.batchSize : fresh.settings.batchSize;
    fresh.settings = old.settings;
    fresh.settings.batchSize = batchSize;
    fresh.settings.enabled = old.settings.enabled || !old.failure.empty();
    fresh.definition = std::move(definition);
    std::tie(fresh.passed, fresh.waited, fresh.wasOnce, fresh.hadGroup) =
        std::tie(old.passed, old.waited, old.wasOnce, old.hadGroup);
    m_state.systems = before;
    *(m_state.systems.begin() + position) = std::move(fresh);
}

SystemHandle Schedule::addSync(std::string name)
{
    return insert({.name = std::move(name), .isSync = true}, {std::make_shared<SyncSystem>()});
}

SystemHandle Schedule::addUnavailable(std::string name, std::string problem)
{
    return insert({.name = std::move(name), .problem = std::move(problem)}, {});
}

const SystemInfo& Schedule::require(std::string_view name) const
{
    return detail::requireNamed(m_state.systems, name, "system");
}

void Schedule::configure(std::string_view name, const SystemSettings& settings)
{
    beginChange();
    const auto system = m_state.systems.begin() + static_cast<std::ptrdiff_t>(positionOf(name));
    settings.pace.value_or(Pace()).validate();
    const bool changesPhase = system->settings.phase != settings.phase;
    const SystemSettings old = std::exchange(system->settings, settings);
    system->wasOnce = system->wasOnce || old.once;
    system->hadGroup = system->hadGroup || !old.group.empty();
    if (old.pace && !settings.pace)
        system->settings.pace.emplace();
    if (old.batchSize && !settings.batchSize)
        system->settings.batchSize = 0;
    if (settings.enabled)
        system->failure.clear();
    if (!settings.pace)
        system->waited.reset();
    if (changesPhase) {
        std::rotate(system, system + 1, m_state.systems.end());
        sortByPhase(m_state.systems);
    }
}

void Schedule::setPace(Phase phase, Pace pace)
{
    beginChange();
    pace.validate();
    m_state.phases[phase].pace = pace;
}

void Schedule::move(std::string_view name, std::size_t position)
{
    beginChange();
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

void Schedule::remove(std::string_view name)
{
    beginChange();
    const auto system = m_state.systems.begin() + static_cast<std::ptrdiff_t>(positionOf(name));

    if (const Code* code = codeOf(*system); !code || code->predatesFrames)
        m_state.removed.insert(system->name);
    m_state.systems.erase(system);
}

void Schedule::setExecutor(std::shared_ptr<Executor> executor)
{
    beginChange();
    requireIdle("replace the executor");
    m_executor = executor ? std::move(executor) : makeExecutor(1);
}

void Schedule::load(ScheduleState state)
{
    beginChange();
    requireIdle("load a schedule");
    if (!std::ranges::is_permutation(state.systems, m_state.systems, {}, &SystemInfo::lease, &SystemInfo::lease))
        throw Error("Cannot load a schedule that lists other systems than this one.");
    state.tasks = m_state.tasks;
    m_state = std::move(state);
    sortByPhase(m_state.systems);
    beginTrace();
}

SystemHandle Schedule::insert(SystemInfo info, Code code)
{
    beginChange();
    if (info.name.empty())
        throw Error("a system needs a name");
    const std::string wanted = info.name;
    for (int number = 2; m_state.find(info.name); ++number)
        info.name = wanted + ' ' + std::to_string(number);
    const std::shared_ptr<System> system = code.system;
    SystemDeclaration declaration(m_registry, info);
    if (system)
        detail::RegistryAccess::tables(m_registry).orUnregister([&] { system->declare(declaration); });
    declaration.finish();

    info.passed = m_state.inFrame;
    info.lease = std::make_shared<char>();
    code.declaredQueries = info.queries;
    code.predatesFrames = m_state.frame == 0;
    m_code[info.lease] = std::move(code);
    m_state.removed.erase(info.name);
    SystemHandle added(*this, info);
    const auto place = std::ranges::upper_bound(m_state.systems, info.settings.phase, {},
                                                [](const SystemInfo& listed) { return listed.settings.phase; });
    m_state.systems.insert(place, std::move(info));
    try {
        if (system)
            system->setUp(added);
    } catch (...) {
        std::erase_if(m_state.systems, [&](const SystemInfo& listed) { return listed.name == added.name(); });
        throw;
    }
    return added;
}

SystemHandle Schedule::addOnly(const std::type_info& type, const std::shared_ptr<System>& system)
{
    const std::string name = shortName(detail::sourceNameOf(type));
    for (const SystemInfo& listed : m_state.systems) {
        if (const Code* code = codeOf(listed); code && code->uniqueClass && *code->uniqueClass == type)
            throw Error("Cannot add system " + name + ": the world already has one of that class.");
    }
    return insert({name}, {system, &type});
}

void Schedule::setHandler(const SystemInfo& system, std::string name, detail::Callable callable)
{
    beginChange();
    m_code[system.lease].handlers[std::move(name)] = std::make_shared<const detail::Callable>(std::move(callable));
}

const Schedule::Code* Schedule::codeOf(const SystemInfo& system) const
{
    const auto found = m_code.find(system.lease);
    return found == m_code.end() ? nullptr : &found->second;
}

System* Schedule::objectOf(const SystemInfo& system) const
{
    const Code* code = codeOf(system);
    return code ? code->system.get() : nullptr;
}

SystemInfo* Schedule::current(const SystemInfo& system)
{
    // It is mostly the one whose turn it is, or soon after.
    const auto turn = m_state.systems.begin() + static_cast<std::ptrdiff_t>(m_progress.turn);
    auto found = std::ranges::find(turn, m_state.systems.end(), system.lease, &SystemInfo::lease);
    if (found == m_state.systems.end())
        found = std::ranges::find(m_state.systems, system.lease, &SystemInfo::lease);
    return found == m_state.systems.end() ? nullptr : &*found;
}

std::size_t Schedule::positionOf(std::string_view name) const
{
    return static_cast<std::size_t>(&require(name) - m_state.systems.data());
}

void Schedule::beginChange()
{
    detail::RegistryAccess::guard(m_registry).beginChange("change or run the schedule");
    noteRearranged();
}

void Schedule::collectEvents(TypeId type, Entity owner, std::vector<Event>& found)
{
    m_eventIndex->collect(m_queues.events[indexOf(type)], owner, found);
}

void Schedule::requireIdle(std::string_view action) const
{
    if (m_running)
        throw Error("Cannot " + std::string(action) + " from inside a system or a command.");
}

void Schedule::restore(const ScheduleState& state, const detail::Queues& queues, std::uint64_t lastKeptTask)
{
    m_tasks->cancelAfter(lastKeptTask);
    std::vector<TaskInfo> kept = std::move(m_state.tasks);
    noteRearranged();
    m_state = state;
    m_state.tasks = std::move(kept);
    m_queues = queues;
    for (SystemInfo& system : m_state.systems) {
        if (system.problem.empty() && !objectOf(system))
            system.problem = "Its code is not in this registry.";
    }
    beginTrace();
}

} // namespace orrery
