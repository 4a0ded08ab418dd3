#include "inspector/lessons/Measures.h"

#include "ecs/base/Named.h"
#include "ecs/history/Diff.h"
#include "ecs/query/TextQuery.h"
#include "ecs/world/DataClasses.h"
#include "ecs/world/EntityNames.h"
#include "inspector/lessons/Actions.h"
#include "inspector/sdk/ScheduleGraph.h"

namespace orrery {
namespace {

Value withEntityNamed(const Snapshot& world, Value value)
{
    if (const auto* entity = value.as<Entity>())
        return world.isAlive(*entity) ? Value(entityLabel(world, *entity)) : Value();
    return value;
}

/// Their sorted names where a list is expected, and otherwise their number. With `select`, its values.
Value measuredMatches(const Trial& trial, const std::string& text, bool asList)
{
    const Snapshot& world = *trial.after;
    const TextQuery query = compileQuery(world, text, trial.past);
    const RowSet rows = selectRows(world, query.filter);
    if (query.tabulate) {
        Value::List cells = query.tabulate(world, rows, {}).cells;
        for (Value& cell : cells)
            cell = withEntityNamed(world, std::move(cell));
        return asList || cells.size() != 1 ? Value(std::move(cells)) : cells.front();
    }
    if (!asList)
        return rows.count();
    std::vector<std::string> names;
    for (const Entity entity : rows.entities(world))
        names.push_back(entityLabel(world, entity));
    std::ranges::sort(names);
    return Value::List(names.begin(), names.end());
}

Value measuredBatches(const FrameTrace& trace, const std::string& system, bool asList)
{
    const SystemRun* run = detail::findNamed(trace.runs, system);
    if (!run)
        throw Error(system + " did not run.");
    Value::List sizes(run->batches.size());
    std::ranges::transform(run->batches, sizes.begin(), [](const BatchRun& batch) { return batch.range.count; });
    return asList ? Value(sizes) : Value(sizes.size());
}

Measure takeDrawnMeasure(ObjectReader& record, const std::string& name)
{
    const std::array<std::string_view, 5> kinds{"line", "arrow", "box", "sphere", "text"};
    const auto* found = std::ranges::find(kinds, name);
    if (found == kinds.end())
        throw PathError({"drawn"}, "expected line, arrow, box, sphere or text");
    return [kind = static_cast<DebugShape::Kind>(found - kinds.begin()),
            part = QString::fromStdString(record.take<std::string>("containing").value_or(""))](const Trial& trial) {
        return Value(std::ranges::count_if(trial.drawn, [&](const DebugShape& shape) {
            return shape.kind == kind && QString::fromStdString(shape.text).contains(part, Qt::CaseInsensitive);
        }));
    };
}

Value namesOfFields(const Schema& schema, const std::string& name)
{
    for (const Role role : {Role::Component, Role::Resource, Role::Event}) {
        if (const std::vector<TypeId> found = schema.candidates(name, role); !found.empty()) {
            const std::vector<std::string> names = detail::namesOf(schema[found.front()].type->fields);
            return Value::List(names.begin(), names.end());
        }
    }
    return {};
}

Value componentsOfClass(const Snapshot& world, const std::string& name)
{
    if (!detail::findNamed(world.info().classes, name))
        return {};
    const ResolvedClass resolved = resolveClass(world, name);
    Value::List names;
    for (const auto& component : *resolved.components.as<Value::Object>())
        names.emplace_back(component.first);
    return names;
}

Value::Object settingsByName(const SystemSettings& settings)
{
    const Pace pace = settings.pace.value_or(Pace());
    return {
        {"enabled", settings.enabled}, {"phase", phaseName(settings.phase)}, {"batch", settings.batchSize.value_or(0)},
        {"rate", pace.rate},           {"interval", pace.interval},          {"once", settings.once}};
}

bool someEntityIsNamed(const Snapshot& world, const std::string& name)
{
    try {
        return !findEntity(world, name).isNull();
    } catch (const AmbiguousName&) {
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// Of what a world is made of. Empty for any other key.
Measure takeStructureMeasure(ObjectReader& record, const std::string& key, const std::string& name)
{
    if (key == "exists")
        return [name](const Trial& trial) { return someEntityIsNamed(*trial.after, name); };
    if (key == "fieldsOf")
        return [name](const Trial& trial) { return namesOfFields(trial.after->schema(), name); };
    if (key == "componentsOf")
        return [name](const Trial& trial) { return componentsOfClass(*trial.after, name); };
    if (key == "has") {
        return [name, entity = record.require<std::string>("of")](const Trial& trial) {
            const Snapshot& world = *trial.after;
            return world.actualType(world.schema().require(name), findEntity(world, entity).index).has_value();
        };
    }
    if (key == "setting") {
        if (!Value(settingsByName({})).find(name))
            throw PathError({key}, "expected enabled, phase, batch, rate, interval or once");
        return [name, owner = record.require<std::string>("of")](const Trial& trial) {
            const SystemInfo* system = trial.after->schedule().find(owner);
            return system ? Value(settingsByName(system->settings)).take(name).value_or(Value()) : Value();
        };
    }
    if (key != "earlier")
        return {};
    return [name, other = record.require<std::string>("than")](const Trial& trial) {
        const std::vector<SystemInfo>& systems = trial.after->schedule().systems;
        return &detail::requireNamed(systems, name, "system") < &detail::requireNamed(systems, other, "system");
    };
}

} // namespace

Measure takeMeasure(ObjectReader& record, bool asList)
{
    const std::vector<std::string> keys = {"query",     "savedQuery",   "fetchedBy",   "field",   "changes",
                                           "batchesOf", "storageOf",    "independent", "exists",  "has",
                                           "fieldsOf",  "componentsOf", "setting",     "earlier", "drawn"};
    const std::string& key = keys[kindAmong(record.rest(), keys)];
    const std::string name = key == "query" ? takeQueryText(record, key) : record.require<std::string>(key);
    if (Measure measure = takeStructureMeasure(record, key, name))
        return measure;
    if (key == "query" || key == "savedQuery") {
        return [=](const Trial& trial) {
            return measuredMatches(trial, key == "query" ? name : savedQueryText(*trial.after, name), asList);
        };
    }
    if (key == "fetchedBy") {
        return [name](const Trial& trial) {
            const Snapshot& world = *trial.after;
            Value::List names;
            for (const TypeId type : checkQuery(world, parseQuery(savedQueryText(world, name))).fetched)
                names.emplace_back(world.schema().displayName(type));
            return names;
        };
    }
    if (key == "field" || key == "changes") {
        return [=, entity = record.take<std::string>("of")](const Trial& trial) {
            const Subject subject = subjectNamed(*trial.after, name, entity);
            return key == "field" ? withEntityNamed(*trial.after, subject.in(*trial.after).read())
                                  : Value(valuesDiffer(subject.in(*trial.before), subject.in(*trial.after)));
        };
    }
    if (key == "drawn")
        return takeDrawnMeasure(record, name);
    if (key == "batchesOf")
        return [=](const Trial& trial) { return measuredBatches(trial.lastFrame, name, asList); };
    if (key == "storageOf") {
        return [name](const Trial& trial) {
            const Schema& schema = trial.after->schema();
            return schema[schema.require(name)].storage.value_or(vectorStorage()).name;
        };
    }
    return [name, other = record.require<std::string>("of")](const Trial& trial) {
        return ScheduleGraph(*trial.after, {}).areIndependent(name, other);
    };
}

const std::string& savedQueryText(const Snapshot& world, const std::string& name)
{
    const SavedQuery* saved = detail::findNamed(world.info().queries, name);
    if (!saved)
        throw Error("There is no saved query named " + detail::inQuotes(name) + '.');
    return saved->text;
}

} // namespace orrery
