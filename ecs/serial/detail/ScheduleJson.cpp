#include "ecs/serial/detail/ScheduleJson.h"

#include "ecs/base/Named.h"
#include "ecs/reflect/Convert.h"
#include "ecs/runtime/Registry.h"

namespace orrery::detail {
namespace {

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

Value writePhase(Phase phase)
{
    return parseNumber(phaseName(phase)).value_or(phaseName(phase));
}

std::optional<Pace> takePace(ObjectReader& entry)
{
    const std::optional<std::uint32_t> rate = entry.take<std::uint32_t>("rate");
    const std::optional<double> interval = entry.take<double>("interval");
    underPath("rate", [&] { Pace{rate.value_or(1)}.validate(); });
    underPath("interval", [&] { Pace{1, interval.value_or(0)}.validate(); });
    return rate || interval ? std::optional(Pace{rate.value_or(1), interval.value_or(0)}) : std::nullopt;
}

std::optional<Waited> takeWaited(ObjectReader& entry)
{
    std::optional<Value> given = entry.take("waited");
    if (!given)
        return std::nullopt;
    return underPath("waited", [&] {
        ObjectReader parts(std::move(*given));
        const Waited waited{parts.require<std::uint32_t>("turns"), parts.require<double>("seconds")};
        if (!(waited.seconds >= 0))
            throw PathError({"seconds"}, "expected 0 or more, found " + numberText(waited.seconds));
        parts.requireNothingLeft();
        return waited;
    });
}

void writePace(Value& entry, const Pace& pace, const std::optional<Waited>& waited)
{
    if (pace.rate != 1 || pace.interval == 0)
        entry["rate"] = pace.rate;
    if (pace.interval != 0)
        entry["interval"] = pace.interval;
    if (waited)
        entry["waited"] = Value::Object{{"turns", waited->turns}, {"seconds", waited->seconds}};
}

/// Finds the system that an entry stands for, adding it first if no plugin has.
SystemInfo provideSystem(const std::string& name, const Value& definition, Schedule& schedule, const WorldHost& host,
                         Reading& reading)
{
    if (const SystemInfo* installed = schedule.state().find(name)) {
        reading.keep(definition, "the system " + name,
                     {"phase", "batch", "enabled", "rate", "interval", "once", "group", "sync"});
        return *installed;
    }
    if (const std::shared_ptr<System> system = host.makeSystem ? host.makeSystem(definition) : nullptr)
        return schedule.add(name, system).info();
    const std::string hint = suggestion(name, namesOf(schedule.state().systems));
    return schedule.addUnavailable(name, "No installed plugin provides it" + (hint.empty() ? "." : hint)).info();
}

SystemInfo readSystem(ObjectReader entry, Schedule& schedule, const WorldHost& host, Reading& reading)
{
    const auto name = entry.require<std::string>("name");
    const std::optional<Value> phase = entry.take("phase");
    const std::optional<std::uint32_t> batch = entry.take<std::uint32_t>("batch");
    const std::optional<bool> enabled = entry.take<bool>("enabled");
    const std::optional<std::string> failure = entry.take<std::string>("failure");
    const std::optional<bool> passed = entry.take<bool>("passed");
    const std::optional<Pace> pace = takePace(entry);
    const std::optional<Waited> waited = takeWaited(entry);
    const std::optional<bool> once = entry.take<bool>("once");
    const std::optional<std::string> group = entry.take<std::string>("group");
    if (entry.take<bool>("sync").value_or(false) && !schedule.state().find(name))
        schedule.addSync(name);

    SystemInfo system = provideSystem(name, entry.rest(), schedule, host, reading);
    system.definition = entry.rest();
    if (phase) {
        system.settings.phase = underPath("phase", [&] { return readPhase(*phase); });
        if (!system.problem.empty())
            system.definition["phase"] = *phase; // Its own default is unknown, so remember that one was given.
    }
    if (batch)
        system.settings.batchSize = batch;
    if (pace)
        system.settings.pace = pace;
    system.waited = system.settings.pace ? waited : std::nullopt;
    system.settings.once = once.value_or(system.settings.once);
    system.settings.group = group.value_or(system.settings.group);
    system.wasOnce = system.wasOnce || once.has_value();
    system.hadGroup = system.hadGroup || group.has_value();
    system.settings.enabled = enabled.value_or(system.settings.enabled);
    system.failure = failure.value_or("");
    system.passed = passed.value_or(false);
    return system;
}

void readPhases(ObjectReader& file, ScheduleState& state)
{
    std::set<Phase> listed;
    file.eachElement("phases", [&](Value element) {
        ObjectReader entry(std::move(element));
        const std::optional<Value> name = entry.take("phase");
        if (!name)
            ObjectReader::throwMissing("phase");
        const Phase phase = underPath("phase", [&] { return readPhase(*name); });
        if (!listed.insert(phase).second)
            throw Error("the phase " + phaseName(phase) + " is listed twice");
        state.phases[phase] = {takePace(entry).value_or(Pace()), takeWaited(entry)};
        entry.requireNothingLeft();
    });
}

} // namespace

void readSystems(ObjectReader& file, Registry& registry, const WorldHost& host, Reading& reading)
{
    Schedule& schedule = registry.schedule();
    for (const std::string& name :
         file.take<std::vector<std::string>>("removedSystems").value_or(std::vector<std::string>())) {
        // Listing it first keeps the name even when the plugin that would add it is missing.
        if (!schedule.state().find(name) && !name.empty())
            schedule.addUnavailable(name, "It was removed.");
        underPath("removedSystems", [&] { schedule.remove(name); });
    }
    ScheduleState state;
    state.phases = schedule.state().phases;
    readPhases(file, state);
    state.frame = file.take<std::uint64_t>("frame").value_or(0);
    state.inFrame = file.take<bool>("midFrame").value_or(false);
    file.eachElement("systems", [&](Value entry) {
        SystemInfo system = readSystem(ObjectReader(std::move(entry)), schedule, host, reading);
        if (state.find(system.name))
            throw Error("the system " + inQuotes(system.name) + " is listed twice");
        system.passed = system.passed && state.inFrame;
        state.systems.push_back(std::move(system));
    });
    for (const SystemInfo& system : schedule.state().systems) {
        if (!state.find(system.name))
            state.systems.push_back(system);
        if (!system.problem.empty())
            reading.warn("the system " + system.name + " is kept but cannot run. " + system.problem);
    }
    state.removed = schedule.state().removed;
    schedule.load(std::move(state));
}

Value::List writeSystems(const ScheduleState& schedule)
{
    Value::List entries;
    for (const SystemInfo& system : schedule.systems) {
        Value& entry = entries.emplace_back();
        entry["name"] = system.name;
        const Phase phase = system.settings.phase;
        if (system.problem.empty() || phase != Phase::OnUpdate || system.definition.find("phase"))
            entry["phase"] = writePhase(phase);
        if (system.settings.batchSize)
            entry["batch"] = *system.settings.batchSize;
        if (system.settings.pace)
            writePace(entry, *system.settings.pace, system.waited);
        if (system.settings.once || system.wasOnce)
            entry["once"] = system.settings.once;
        if (!system.settings.group.empty() || system.hadGroup)
            entry["group"] = system.settings.group;
        if (system.isSync)
            entry["sync"] = true;
        entry["enabled"] = system.settings.enabled;
        if (!system.failure.empty())
            entry["failure"] = system.failure;
        if (system.passed)
            entry["passed"] = true;
        mergeMissing(entry, system.definition);
    }
    return entries;
}

Value::List writePhases(const ScheduleState& schedule)
{
    Value::List entries;
    for (const auto& [phase, paced] : schedule.phases)
        writePace(entries.emplace_back(Value::Object{{"phase", writePhase(phase)}}), paced.pace, paced.waited);
    return entries;
}

} // namespace orrery::detail
