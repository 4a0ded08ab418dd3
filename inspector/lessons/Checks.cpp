#include "inspector/lessons/Checks.h"

#include "ecs/base/Named.h"
#include "ecs/history/Diff.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/query/TextQuery.h"
#include "ecs/reflect/Convert.h"
#include "ecs/runtime/Registry.h"
#include "ecs/world/DataClasses.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Input.h"
#include "inspector/lessons/Actions.h"
#include "inspector/sdk/ScheduleGraph.h"

namespace orrery {
namespace {

using Measure = std::function<Value(const Trial&)>;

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

const std::string& savedQueryText(const Snapshot& world, const std::string& name)
{
    const SavedQuery* saved = detail::findNamed(world.info().queries, name);
    if (!saved)
        throw Error("There is no saved query named " + detail::inQuotes(name) + '.');
    return saved->text;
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

/// Numbers by size, and lists in any order.
bool isAsExpected(const Value& found, const Value& expected)
{
    const auto* foundList = found.as<Value::List>();
    const auto* expectedList = expected.as<Value::List>();
    if (foundList && expectedList)
        return foundList->size() == expectedList->size() &&
               std::ranges::all_of(*expectedList, [&](const Value& wanted) {
                   const auto isIt = [&wanted](const Value& one) { return one == wanted || isAsExpected(one, wanted); };
                   return std::ranges::count_if(*foundList, isIt) == std::ranges::count_if(*expectedList, isIt);
               });
    if (const auto* single = found.as<float>(); single && expected.isNumber())
        return *single == static_cast<float>(expected.toDouble().value_or(0));
    return std::is_eq(compareValues(found, expected));
}

/// Text that differs from the expected only in case, or in the spaces around it, is measured as the expected.
Measure inAnyCase(Measure measure, const Value& expected)
{
    const auto* wanted = expected.as<std::string>();
    if (!wanted)
        throw PathError({"anyCase"}, R"(it needs an "is" that is text)");
    const auto folded = [](const std::string& text) { return QString::fromStdString(text).trimmed().toCaseFolded(); };
    return [measure = std::move(measure), word = *wanted, folded](const Trial& trial) {
        const Value found = measure(trial);
        const auto* text = found.as<std::string>();
        return text && folded(*text) == folded(word) ? Value(word) : found;
    };
}

std::string foundText(const Value& found)
{
    if (const auto* list = found.as<Value::List>()) {
        std::vector<std::string> parts(list->size());
        std::ranges::transform(*list, parts.begin(), foundText);
        return parts.empty() ? "nothing" : detail::joined(parts, ", ");
    }
    if (found.isNull())
        return "nothing";
    return found.as<std::string>() ? *found.as<std::string>() : toJson(found);
}

/// The learner's types and systems with other entities, at the start of their first frame.
std::string withEntities(const Snapshot& world, const Value& entities, const std::string& startJson)
{
    Value own = JsonText(worldText(world)).parse();
    for (const char* key : {"frame", "midFrame", "entities", "destroyed", "commands", "events", "persistentQueries"})
        own.take(key);
    if (auto* systems = own["systems"].as<Value::List>()) {
        for (Value& system : *systems) {
            system.take("passed");
            system.take("waited");
        }
    }
    const Value start = JsonText(startJson).parse();
    if (const Value* resources = start.find("resources"))
        own["resources"] = overlaid(own["resources"], *resources);
    if (const Value* chosen = entities.as<Value::List>() ? &entities : start.find("entities"))
        own["entities"] = *chosen;
    return toJson(own);
}

/// Whatever was held when the world was saved, the check alone says what is held now.
void prepareTrial(Registry& registry, const LessonCheck& check)
{
    if (check.input && !findInput(registry.schema()))
        throw Error("This world takes no input; choose Define > Add Keys and Pointer.");
    InputState().giveTo(registry);
    if (!check.resources)
        return;
    for (const TypeId type : registry.schema().withRole(Role::Resource)) {
        if (const TypeInfo& info = registry.schema()[type]; info.origin == Origin::Declared && registry.hasAt(type, 0))
            registry.setResource(type, makeBox(info.type));
    }
    for (const auto& [name, fields] : *check.resources->as<Value::Object>()) {
        const TypeId type = registry.schema().require(name, Role::Resource);
        const TypePtr& layout = registry.schema()[type].type;
        registry.setResource(type, underPath(name, [&] { return makeBox(layout, fields); }));
    }
}

MomentPtr frameEndOf(const Snapshot& world)
{
    const auto moment = std::make_shared<RecordedMoment>(world);
    moment->position = moment->state.schedule.frame = world.schedule().frame;
    return moment;
}

bool queryLooksBack(const LessonCheck& check, const Snapshot& world)
{
    const std::string& text = check.savedQuery.empty() ? check.query : savedQueryText(world, check.savedQuery);
    return !parseQuery(text).reach().empty();
}

/// Throws if a system fails, or if the entities multiply beyond what a lesson could want.
void runCheckedFrame(Registry& registry, std::size_t entitiesBefore, const std::stop_token& stop)
{
    constexpr std::size_t mostNewEntities = 500'000;
    constexpr std::chrono::seconds scriptLimit{1};
    const auto start = std::chrono::steady_clock::now();
    registry.schedule().runFrame();
    throwIfStopped(stop);
    if (const std::vector<Failure> failures = registry.schedule().takeFailures(); !failures.empty()) {
        const std::string text = failures.front().system + " fails: " + failures.front().message;
        if (std::chrono::steady_clock::now() - start >= scriptLimit)
            throw EndlessWorld(text);
        throw Error(text);
    }
    if (registry.count(intrinsic::alive) > entitiesBefore + mostNewEntities)
        throw EndlessWorld("The entities multiply without end.");
}

Trial runTrial(const std::string& json, const LessonCheck& check, bool looksBack, const Catalog& catalog,
               const std::stop_token& stop)
{
    Registry registry;
    try {
        readWorld(JsonText(json), registry, catalog.host(stop));
    } catch (const FileError& error) {
        throw Error("The check's entities do not fit this world's types: " + error.cause());
    }
    const std::stop_callback interruption(stop, [&registry] { registry.schedule().setInterrupted(true); });
    const std::size_t entities = registry.count(intrinsic::alive);
    prepareTrial(registry, check);
    if (registry.schedule().state().inFrame && check.frames != 0)
        runCheckedFrame(registry, entities, stop);
    const SnapshotPtr before = registry.capture();
    std::vector<MomentPtr> ends{frameEndOf(*before)};
    for (std::uint32_t frame = 0; frame < check.frames; ++frame) {
        InputState input = check.input.value_or(InputState());
        input.pressed = frame == 0 ? input.held : 0;
        input.giveTo(registry);
        runCheckedFrame(registry, entities, stop);
        if (looksBack)
            ends.push_back(frameEndOf(*registry.capture()));
    }
    return {before, registry.capture(), registry.schedule().trace(),
            Past(Timeline(ends), registry.schedule().state().frame), registry.schedule().takeShapes()};
}

/// What may be behind a failed check that ran frames.
std::string idleSystemsText(const Snapshot& world)
{
    std::string text;
    for (const SystemInfo& system : world.schedule().systems) {
        if (!system.problem.empty())
            text += ' ' + system.name + " cannot run: " + system.problem;
        else if (!system.settings.enabled)
            text += ' ' + system.name + " is switched off in Systems.";
    }
    return text;
}

} // namespace

LessonCheck parseLessonCheck(Value entry)
{
    const bool hasIs = entry.find("is") != nullptr;
    ObjectReader record(std::move(entry));
    LessonCheck check;
    if (const Value expected = record.take("is").value_or(Value()); hasIs)
        check.is = expected;
    for (const auto& [key, bound] : {std::pair("atLeast", &check.atLeast), {"atMost", &check.atMost}}) {
        *bound = record.take(key);
        if (!bound->value_or(0).isNumber())
            throw PathError({key}, "expected a number");
    }
    check.frames = takeFrameCount(record);
    check.isTeacherOnly = record.take<bool>("teacherOnly").value_or(false);
    check.entities = record.take("entities");
    if (check.entities && !check.entities->as<Value::List>() && *check.entities != Value("start"))
        throw PathError({"entities"}, "expected a list of entities, or \"start\"");
    check.resources = record.take("resources");
    if (check.resources && !check.resources->as<Value::Object>())
        throw PathError({"resources"}, "expected an object");
    if (const std::optional<Value> input = record.take("input"))
        check.input = underPath("input", [&input] { return InputState::fromFields(*input); });
    const Value rest = record.rest();
    for (const auto& [key, text] : {std::pair("query", &check.query), {"savedQuery", &check.savedQuery}}) {
        if (const Value* given = rest.find(key); given && given->as<std::string>())
            *text = *given->as<std::string>();
    }
    check.measure = takeMeasure(record, check.is && check.is->as<Value::List>());
    if (record.take<bool>("anyCase").value_or(false))
        check.measure = inAnyCase(std::move(check.measure), check.is.value_or(Value()));
    check.hint = record.take<std::string>("hint").value_or("");
    record.requireNothingLeft();
    if (check.hint.empty())
        ObjectReader::throwMissing("hint");
    if (!check.is && !check.atLeast && !check.atMost)
        throw Error(R"(a check needs "is", "atLeast" or "atMost")");
    return check;
}

std::string hintAfter(const LessonCheck& check, const Catalog& catalog, const SnapshotPtr& world,
                      const std::string& startJson, const std::stop_token& stop)
{
    Trial trial{world, world};
    Value found;
    std::string obstacle;
    try {
        if (check.entities || check.frames != 0 || check.resources || check.input || findInput(world->schema())) {
            trial = runTrial(check.entities ? withEntities(*world, *check.entities, startJson) : worldText(*world),
                             check, queryLooksBack(check, *world), catalog, stop);
        }
        found = check.measure(trial);
        if ((!check.is || isAsExpected(found, *check.is)) &&
            (!check.atLeast || std::is_gteq(compareValues(found, *check.atLeast))) &&
            (!check.atMost || std::is_lteq(compareValues(found, *check.atMost))))
            return {};
    } catch (const Cancelled&) {
        throw;
    } catch (const EndlessWorld&) {
        throw;
    } catch (const Error& error) {
        obstacle = error.what();
    }
    constexpr std::string_view placeholder = "{found}";
    std::string hint = check.hint;
    if (const std::size_t at = hint.find(placeholder); at != std::string::npos)
        hint = obstacle.empty() ? hint.replace(at, placeholder.size(), foundText(found)) : "";
    if (!obstacle.empty())
        hint += (hint.empty() ? "" : "\n") + obstacle;
    return hint + (check.frames == 0 ? "" : idleSystemsText(*world));
}

} // namespace orrery
