#include "ecs/serial/detail/QueuesJson.h"

#include "ecs/base/Text.h"
#include "ecs/query/QuerySyntax.h"
#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/world/Snapshot.h"

#include <algorithm>

namespace orrery::detail {
namespace {

constexpr std::array<std::string_view, 4> actionNames = {"spawn", "destroy", "add", "remove"};

Entity takeEntity(ObjectReader& record, ValueReader& values)
{
    const std::optional<Value> id = record.take("entity");
    return id ? underPath("entity", [&] { return values.reference(*id); }) : Entity();
}

std::shared_ptr<Box> takeValue(ObjectReader& record, TypeId type, ValueReader& values)
{
    const Value value = record.take("value").value_or(Value());
    return underPath("value", [&] { return std::make_shared<Box>(values.read(type, value)); });
}

TypeId takeComponent(ObjectReader& record, const Schema& schema, ValueReader& values)
{
    const auto name = record.require<std::string>("component");
    const std::optional<TypeId> intrinsic = schema.find(name, Role::Intrinsic);
    return intrinsic ? *intrinsic : values.typeNamed(name, Role::Component);
}

Command readCommand(ObjectReader entry, const Schema& schema, ValueReader& values)
{
    const auto action = entry.require<std::string>("do");
    const auto position = static_cast<std::size_t>(std::ranges::find(actionNames, action) - actionNames.begin());
    if (position == actionNames.size())
        throw PathError({"do"}, "expected spawn, destroy, add or remove, found " + inQuotes(action));
    Command command{static_cast<Command::Action>(position), takeEntity(entry, values)};
    if (command.action == Command::Action::Add || command.action == Command::Action::Remove)
        command.type = takeComponent(entry, schema, values);
    if (command.action == Command::Action::Add)
        command.value = takeValue(entry, command.type, values);
    entry.requireNothingLeft();
    return command;
}

Departure readDeparture(Value element, TypeId type, ValueReader& values)
{
    const bool hasValue = element.find("value") != nullptr;
    ObjectReader entry(std::move(element));
    Departure departure{takeEntity(entry, values), hasValue ? takeValue(entry, type, values) : nullptr};
    entry.requireNothingLeft();
    return departure;
}

TrackedType readTracked(ObjectReader entry, const Registry& registry, ValueReader& values)
{
    TrackedType tracked{takeComponent(entry, registry.schema(), values)};
    entry.eachElement("added", [&](const Value& id) { tracked.added.push_back(values.reference(id)); });
    entry.eachElement("removed", [&](Value gone) {
        tracked.removed.push_back(readDeparture(std::move(gone), tracked.type, values));
    });
    entry.eachElement("taken", [&](Value gone) {
        const Departure departure = readDeparture(std::move(gone), tracked.type, values);
        tracked.takenSince[departure.entity.index] = departure;
    });
    std::vector<EntityIndex> holders;
    entry.eachElement("holders", [&](const Value& index) { holders.push_back(toEntity(index).index); });
    tracked.holders = RowSet::of(std::move(holders));
    entry.requireNothingLeft();
    return tracked;
}

Value writeDeparture(const Departure& departure)
{
    Value entry = Value::Object{{"entity", departure.entity}};
    if (departure.lastValue)
        entry["value"] = departure.lastValue->ref().read();
    return entry;
}

Value writeTracked(const TrackedType& tracked, const Schema& schema)
{
    Value entry = Value::Object{{"component", schema[tracked.type].name}};
    const auto list = [&entry](const char* key, const auto& items, const auto& write) {
        Value::List written;
        for (const auto& item : items)
            written.push_back(write(item));
        if (!written.empty())
            entry[key] = std::move(written);
    };
    list("holders", tracked.holders.indices(), std::identity());
    list("added", tracked.added, std::identity());
    list("removed", tracked.removed, writeDeparture);
    list("taken", tracked.takenSince, [](const auto& taken) { return writeDeparture(taken.second); });
    return entry;
}

} // namespace

void readQueues(ObjectReader& file, Registry& registry, ValueReader& values)
{
    Queues& queues = RegistryAccess::queues(registry);
    file.eachElement("commands", [&](Value element) {
        ObjectReader entry(std::move(element));
        CommandGroup group{entry.take<std::string>("system").value_or(""), {}};
        entry.eachElement("queued", [&](Value command) {
            group.commands.push_back(readCommand(ObjectReader(std::move(command)), registry.schema(), values));
        });
        entry.requireNothingLeft();
        queues.commands.push_back(std::move(group));
    });
    std::uint64_t order = queues.reserveEventOrders();
    file.eachElement("events", [&](Value element) {
        ObjectReader entry(std::move(element));
        const TypeId type = values.typeNamed(entry.require<std::string>("type"), Role::Event);
        const Entity entity = takeEntity(entry, values);
        queues.addEvent({entity, type, takeValue(entry, type, values), order++});
        entry.requireNothingLeft();
    });
}

void readPersistentQueries(ObjectReader& file, Registry& registry, ValueReader& values)
{
    std::set<std::string> names;
    file.eachElement("persistentQueries", [&](Value element) {
        ObjectReader entry(std::move(element));
        PersistentState state;
        state.name = entry.require<std::string>("name");
        if (!names.insert(state.name).second)
            throw Error("the persistent query " + inQuotes(state.name) + " is listed twice");
        state.query.text = entry.require<std::string>("text");
        underPath("text", [&] { std::ignore = parseQuery(state.query.text); });
        state.query.needsCode = entry.take<std::vector<std::string>>("needsCode").value_or(state.query.needsCode);
        entry.eachElement("sets", [&](Value set) {
            TrackedType tracked = readTracked(ObjectReader(std::move(set)), registry, values);
            if (state.tracked.empty() != (tracked.type == intrinsic::alive))
                throw Error("the first set, and no other, is that of orrery.Entity");
            state.tracked.push_back(std::move(tracked));
        });
        entry.requireNothingLeft();
        RegistryAccess::queries(registry).persistent.load(std::move(state));
    });
}

Value::List writeCommands(const Snapshot& world)
{
    Value::List groups;
    for (const CommandGroup& group : world.queuedCommands()) {
        Value::List commands;
        for (const Command& command : group.commands) {
            if (command.action == Command::Action::Run)
                continue;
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
    for (const Event& event : world.events()) {
        entries.emplace_back(Value::Object{
            {"type", world.schema()[event.type].name}, {"entity", event.entity}, {"value", event.value->ref().read()}});
    }
    return entries;
}

Value::List writePersistentQueries(const Snapshot& world)
{
    Value::List entries;
    for (const auto& state : world.persistentQueries()) {
        Value& entry = entries.emplace_back(Value::Object{{"name", state->name}, {"text", state->query.text}});
        if (!state->query.needsCode.empty())
            entry["needsCode"] = Value::List(state->query.needsCode.begin(), state->query.needsCode.end());
        Value::List sets;
        for (const TrackedType& tracked : state->tracked)
            sets.push_back(writeTracked(tracked, world.schema()));
        if (state->tracked != std::vector{TrackedType{intrinsic::alive}})
            entry["sets"] = std::move(sets);
    }
    return entries;
}

} // namespace orrery::detail
