#include "ecs/serial/detail/ScheduleJson.h"

#include "ecs/detail/RegistryAccess.h"
#include "ecs/detail/Text.h"
#include "ecs/history/Snapshot.h"
#include "ecs/serial/detail/TypeJson.h"

#include <algorithm>

namespace orrery::detail {
namespace {

constexpr std::array<std::string_view, 4> actionNames = {"spawn", "destroy", "add", "remove"};

Phase readPhase(const Value& value)
{
    const auto* name = value.as<std::string>();
    if (const std::optional<Phase> phase = parsePhase(name ? *name : describeValue(value)))
        return *phase;
    std::vector<std::string> names;
    for (const Phase phase : namedPhases())
        names.push_back(phaseName(phase));
    throw Error("expected a whole number or one of " + joined(names, ", ") + ", found " + describeValue(value));
}

/// Finds the system that an entry stands for, adding it first if no plugin has.
SystemInfo provideSystem(const std::string& name, const Value& definition, Schedule& schedule, const WorldHost& host,
                         ReadLog& log)
{
    if (const SystemInfo* installed = schedule.state().find(name)) {
        log.keep(definition, "the system " + name, {"phase", "batch", "enabled"});
        return *installed;
    }
    if (const std::shared_ptr<System> system = host.makeSystem ? host.makeSystem(definition) : nullptr)
        return schedule.add(name, system).info();
    std::vector<std::string> names;
    for (const SystemInfo& system : schedule.state().systems)
        names.push_back(system.name);
    const std::string hint = suggestion(name, names);
    return schedule.addUnavailable(name, "No installed plugin provides it" + (hint.empty() ? "." : hint)).info();
}

SystemInfo readSystem(Record entry, Schedule& schedule, const WorldHost& host, ReadLog& log)
{
    const auto name = entry.require<std::string>("name");
    const std::optional<Value> phase = entry.take("phase");
    const std::optional<std::uint32_t> batch = entry.take<std::uint32_t>("batch");
    const std::optional<bool> enabled = entry.take<bool>("enabled");
    const std::optional<std::string> failure = entry.take<std::string>("failure");
    const std::optional<bool> passed = entry.take<bool>("passed");

    SystemInfo system = provideSystem(name, entry.rest(), schedule, host, log);
    system.definition = entry.rest();
    if (phase) {
        system.settings.phase = underPath("phase", [&] { return readPhase(*phase); });
        if (!system.problem.empty())
            system.definition["phase"] = *phase; // Its own default is unknown, so remember that one was given.
    }
    if (batch)
        system.settings.batchSize = batch;
    system.settings.enabled = enabled.value_or(system.settings.enabled);
    system.failure = failure.value_or("");
    system.passed = passed.value_or(false);
    return system;
}

void requireNothingLeft(const Record& record)
{
    if (const Value rest = record.rest(); !rest.isNull())
        throw PathError({rest.as<Value::Object>()->front().first}, "unknown key");
}

Entity takeEntity(Record& record, ValueReader& values)
{
    const std::optional<Value> id = record.take("entity");
    return id ? underPath("entity", [&] { return values.reference(*id); }) : Entity();
}

std::shared_ptr<Box> takeValue(Record& record, TypeId type, ValueReader& values)
{
    const Value value = record.take("value").value_or(Value());
    return underPath("value", [&] { return std::make_shared<Box>(values.read(type, value)); });
}

Command readCommand(Record entry, const Schema& schema, ValueReader& values)
{
    const auto action = entry.require<std::string>("do");
    const auto position = static_cast<std::size_t>(std::ranges::find(actionNames, action) - actionNames.begin());
    if (position == actionNames.size())
        throw PathError({"do"}, "expected spawn, destroy, add or remove, found " + inQuotes(action));
    Command command{static_cast<Command::Action>(position), takeEntity(entry, values)};
    if (command.action == Command::Action::Add || command.action == Command::Action::Remove) {
        const auto name = entry.require<std::string>("component");
        const std::optional<TypeId> intrinsic = schema.find(name, Role::Intrinsic);
        command.type = intrinsic ? *intrinsic : values.typeNamed(name, Role::Component);
    }
    if (command.action == Command::Action::Add)
        command.value = takeValue(entry, command.type, values);
    requireNothingLeft(entry);
    return command;
}

} // namespace

void readSystems(Record& file, Registry& registry, const WorldHost& host, ReadLog& log)
{
    Schedule& schedule = registry.schedule();
    ScheduleState state;
    state.frame = file.take<std::uint64_t>("frame").value_or(0);
    state.inFrame = file.take<bool>("midFrame").value_or(false);
    file.eachElement("systems", [&](Value entry) {
        SystemInfo system = readSystem(Record(std::move(entry)), schedule, host, log);
        if (state.find(system.name))
            throw Error("the system " + inQuotes(system.name) + " is listed twice");
        system.passed = system.passed && state.inFrame;
        state.systems.push_back(std::move(system));
    });
    for (const SystemInfo& system : schedule.state().systems) {
        if (!state.find(system.name))
            state.systems.push_back(system);
        if (!system.problem.empty())
            log.warn("the system " + system.name + " is kept but cannot run. " + system.problem);
    }
    schedule.load(std::move(state));
}

void readQueues(Record& file, Registry& registry, ValueReader& values)
{
    Queues& queues = RegistryAccess::queues(registry);
    file.eachElement("commands", [&](Value element) {
        Record entry(std::move(element));
        CommandGroup group{entry.take<std::string>("system").value_or(""), {}};
        entry.eachElement("queued", [&](Value command) {
            group.commands.push_back(readCommand(Record(std::move(command)), registry.schema(), values));
        });
        requireNothingLeft(entry);
        queues.commands.push_back(std::move(group));
    });
    file.eachElement("events", [&](Value element) {
        Record entry(std::move(element));
        const TypeId type = values.typeNamed(entry.require<std::string>("type"), Role::Event);
        queues.events.resize(registry.schema().size());
        queues.events[indexOf(type)].push_back({takeEntity(entry, values), takeValue(entry, type, values)});
        requireNothingLeft(entry);
    });
}

Value::List writeSystems(const Snapshot& world)
{
    Value::List entries;
    for (const SystemInfo& system : world.schedule().systems) {
        Value& entry = entries.emplace_back();
        entry["name"] = system.name;
        const Phase phase = system.settings.phase;
        if (system.problem.empty() || phase != Phase::OnUpdate || system.definition.find("phase"))
            entry["phase"] = parseNumber(phaseName(phase)).value_or(phaseName(phase));
        if (system.settings.batchSize)
            entry["batch"] = *system.settings.batchSize;
        entry["enabled"] = system.settings.enabled;
        if (!system.failure.empty())
            entry["failure"] = system.failure;
        if (system.passed)
            entry["passed"] = true;
        mergeExtra(entry, system.definition);
    }
    return entries;
}

Value::List writeCommands(const Snapshot& world)
{
    Value::List groups;
    for (const CommandGroup& group : world.queuedCommands()) {
        Value::List commands;
        for (const Command& command : group.commands) {
            Value& entry = commands.emplace_back();
            entry["do"] = std::string(actionNames[static_cast<std::size_t>(command.action)]);
            entry["entity"] = command.entity;
            if (command.action == Command::Action::Add || command.action == Command::Action::Remove)
                entry["component"] = world.schema()[command.type].name;
            if (command.value)
                entry["value"] = command.value->ref().read();
        }
        groups.emplace_back(Value::Object{{"system", group.origin}, {"queued", std::move(commands)}});
    }
    return groups;
}

Value::List writeEvents(const Snapshot& world)
{
    Value::List entries;
    for (const TypeId type : world.schema().withRole(Role::Event)) {
        for (const Event& event : world.events(type)) {
            entries.emplace_back(Value::Object{
                {"type", world.schema()[type].name}, {"entity", event.entity}, {"value", event.value->ref().read()}});
        }
    }
    return entries;
}

} // namespace orrery::detail
