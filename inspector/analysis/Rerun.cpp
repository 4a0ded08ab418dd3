#include "inspector/analysis/Rerun.h"

#include "ecs/storage/FrozenColumn.h"

#include <algorithm>

namespace orrery {
namespace {

/// The world's types with their ids, as a plugin finds them in a file that is being read.
Snapshot typesAloneOf(const Snapshot& world)
{
    detail::FrozenTables tables{world.sharedTables()->types, {}};
    tables.columns.assign(world.schema().size(), std::make_shared<const detail::FrozenColumn>());
    if (const std::optional<TypeId> time = world.schema().find("Time", Role::Resource))
        tables.columns[indexOf(*time)] = world.sharedTables()->columns[indexOf(*time)];
    return {{std::make_shared<const detail::FrozenTables>(std::move(tables)), std::make_shared<const WorldInfo>()},
            {},
            {},
            {}};
}

detail::Queues queuesToRerun(const Snapshot& world)
{
    detail::Queues queues{world.queuedCommands(), {}};
    queues.events.resize(world.schema().size());
    for (Event& event : world.events()) {
        queues.eventRuns = std::max(queues.eventRuns, static_cast<std::uint32_t>(event.order >> 32U));
        queues.events[indexOf(event.type)].push_back(std::move(event));
    }
    return queues;
}

} // namespace

Rerun::Rerun(const Snapshot& world, WorldHost host)
    : m_host(std::move(host)), m_interrupt(m_host.stop, [this] { m_registry.schedule().setInterrupted(true); })
{
    m_registry.schedule().setExecutor(makeExecutor(1));
    m_registry.restore(typesAloneOf(world));
    for (const std::string& id : world.info().plugins) {
        try {
            if (m_host.installPlugin)
                m_host.installPlugin(id, m_registry);
        } catch (const std::exception&) {
            continue; // Its systems then say that they have no code.
        }
    }
    for (const SystemInfo& system : m_registry.schedule().state().systems)
        m_pluginCode[system.name] = system.lease;
}

Rerun::~Rerun()
{
    std::ignore = m_registry.schedule().takeFailures();
}

void Rerun::restore(const Snapshot& world, ScheduleState schedule)
{
    for (SystemInfo& system : schedule.systems)
        system.lease = leaseFor(world, system);
    for (SystemInfo& system : schedule.systems) {
        if (!system.lease)
            system.lease = std::make_shared<char>();
    }
    m_registry.restore({world.copyablePart(), std::move(schedule), queuesToRerun(world), world.persistentQueries()});
}

std::string Rerun::whyUnfaithful(const Snapshot& world)
{
    if (!world.schedule().tasks.empty())
        return "The task " + world.schedule().tasks.front().name + " is under way, and a task cannot be copied.";
    const Schema& schema = world.schema();
    for (std::size_t i = 0; i < schema.size(); ++i) {
        if (const auto type = static_cast<TypeId>(i); !schema[type].type->copyable && world.count(type) != 0)
            return "The values of " + schema.displayName(type) + " cannot be copied.";
    }
    for (const SystemInfo& system : world.schedule().systems) {
        if (system.canRun() && !leaseFor(world, system))
            return "The code of " + system.name + " is neither a script nor a plugin's.";
    }
    return {};
}

std::vector<Failure> Rerun::runFrame()
{
    Schedule& schedule = m_registry.schedule();
    schedule.runFrame();
    std::vector<Failure> failures = schedule.takeFailures();
    throwIfStopped(m_host.stop);
    return failures;
}

std::shared_ptr<const void> Rerun::leaseFor(const Snapshot& world, const SystemInfo& system)
{
    if (!system.problem.empty())
        return nullptr;
    for (auto [known, end] = m_code.equal_range(system.name); known != end; ++known) {
        if (known->second.definition == system.definition)
            return known->second.lease;
    }
    Code code{system.definition, nullptr};
    const std::shared_ptr<System> script =
        m_host.makeSystem && !system.definition.isNull() ? m_host.makeSystem(system.definition) : nullptr;
    if (script || system.isSync) {
        m_registry.restore({world.copyablePart(), {}, {}, {}});
        Schedule& schedule = m_registry.schedule();
        code.lease = (script ? schedule.add(system.name, script) : schedule.addSync(system.name)).info().lease;
    } else if (const auto found = m_pluginCode.find(system.name); found != m_pluginCode.end()) {
        code.lease = found->second;
    }
    return m_code.emplace(system.name, std::move(code))->second.lease;
}

} // namespace orrery
