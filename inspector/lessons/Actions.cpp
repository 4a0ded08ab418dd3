#include "inspector/lessons/Actions.h"

#include "ecs/base/Text.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/runtime/Registry.h"
#include "ecs/serial/WorldFile.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Input.h"
#include "inspector/sdk/ScriptDefinition.h"

namespace orrery {
namespace {

using Requests = std::vector<Request>;

template <class Make>
LessonAction editing(Make make)
{
    return [make = std::move(make)](const Snapshot& world) { return Requests{request::Apply{make(world)}}; };
}

std::string textAt(ObjectReader& record, std::string_view key)
{
    return record.require<std::string>(key);
}

std::size_t positionOfSystem(const Snapshot& world, const std::string& name)
{
    const SystemInfo* system = world.schedule().find(name);
    if (!system)
        throw Error("There is no system named " + detail::inQuotes(name) + '.');
    return static_cast<std::size_t>(system - world.schedule().systems.data());
}

LessonAction framesAction(ObjectReader& record)
{
    return [count = takeFrameCount(record)](const Snapshot&) { return Requests(count, request::StepFrame{}); };
}

/// One text, or a list of them.
std::vector<std::string> textsAt(ObjectReader& record, std::string_view key)
{
    const Value rest = record.rest();
    if (const Value* given = rest.find(key); given && given->as<Value::List>()) {
        if (given->as<Value::List>()->empty())
            throw PathError({std::string(key)}, "expected at least one");
        return record.require<std::vector<std::string>>(key);
    }
    return {textAt(record, key)};
}

std::vector<Entity> entitiesNamed(const Snapshot& world, const std::vector<std::string>& names)
{
    std::vector<Entity> entities(names.size());
    std::ranges::transform(names, entities.begin(), [&](const std::string& name) { return findEntity(world, name); });
    return entities;
}

/// Puts entities in place of their names, wherever the type has a reference inside it.
Value withReferencesFound(const Snapshot& world, const Type& type, Value value)
{
    if (const auto* name = value.as<std::string>(); name && type.kind == Kind::Entity)
        return parseEntity(*name) ? value : Value(findEntity(world, *name));
    if (auto* elements = value.as<Value::List>(); elements && type.isSequence()) {
        for (Value& element : *elements)
            element = withReferencesFound(world, *type.element, std::move(element));
    } else if (auto* members = value.as<Value::Object>()) {
        for (auto& [key, member] : *members) {
            if (const Field* field = type.field(key))
                member = withReferencesFound(world, *field->type, std::move(member));
        }
    }
    return value;
}

/// What `spawn` asks for.
struct Spawning {
    std::string name;
    std::uint32_t count = 1;
    std::string className;
    Value arguments;
    bool hasDefaults = true;
    Value::Object components = {};

    Requests operator()(const Snapshot& world) const
    {
        std::vector<Entity> made;
        made.reserve(count);
        for (EntityIndex index = 1; made.size() < count; ++index) {
            if (!world.hasAt(intrinsic::alive, index))
                made.push_back(world.entityAt(index));
        }
        const std::vector others(made.begin() + 1, made.end());
        Requests requests;
        const auto add = [&requests](Edit change) { requests.emplace_back(request::Apply{std::move(change)}); };
        if (className.empty())
            add(edit::Spawn{.count = count, .hasDefaults = hasDefaults});
        else
            add(edit::SpawnClass{className, arguments, count});
        for (const auto& [component, value] : components) {
            const TypeId type = world.schema().require(component);
            add(edit::Attach{made.front(), type, others});
            if (const Type& layout = *world.schema()[type].type; !layout.isTag())
                add(edit::SetFields{made.front(), type, {{{}, withReferencesFound(world, layout, value)}}, others});
        }
        for (std::size_t i = 0; i < made.size() && !name.empty(); ++i)
            add(edit::Rename{made[i], name});
        return requests;
    }
};

LessonAction spawnAction(ObjectReader& record)
{
    constexpr std::uint32_t mostAtOnce = 100'000;
    Spawning spawning{textAt(record, "spawn"), record.take<std::uint32_t>("count").value_or(1),
                      record.take<std::string>("from").value_or(""), record.take("arguments").value_or(Value()),
                      record.rest().find("components") == nullptr};
    if (spawning.count == 0 || spawning.count > mostAtOnce)
        throw PathError({"count"}, "expected 1 to " + std::to_string(mostAtOnce));
    record.eachMember("components", [&spawning](const std::string& type, Value value) {
        spawning.components.emplace_back(type, std::move(value));
    });
    return spawning;
}

LessonAction pasteAction(ObjectReader& record)
{
    return editing(
        [change = edit::Paste{toJson(record.take("paste").value_or(Value()))}](const Snapshot&) { return change; });
}

LessonAction renameAction(ObjectReader& record)
{
    return editing([entity = textAt(record, "rename"), name = textAt(record, "to")](const Snapshot& world) {
        return edit::Rename{findEntity(world, entity), name};
    });
}

LessonAction destroyAction(ObjectReader& record)
{
    return editing([names = textsAt(record, "destroy")](const Snapshot& world) {
        return edit::Destroy{entitiesNamed(world, names)};
    });
}

LessonAction reparentAction(ObjectReader& record)
{
    return editing(
        [children = textsAt(record, "reparent"), parent = record.take<std::string>("to")](const Snapshot& world) {
            return edit::Reparent{entitiesNamed(world, children), parent ? findEntity(world, *parent) : Entity()};
        });
}

template <class Change>
LessonAction membershipAction(std::string type, std::vector<std::string> names)
{
    return editing([type = std::move(type), names = std::move(names)](const Snapshot& world) {
        const std::vector<Entity> entities = entitiesNamed(world, names);
        return Change{entities.front(), world.schema().require(type), {entities.begin() + 1, entities.end()}};
    });
}

LessonAction attachAction(ObjectReader& record)
{
    return membershipAction<edit::Attach>(textAt(record, "attach"), textsAt(record, "to"));
}

LessonAction detachAction(ObjectReader& record)
{
    return membershipAction<edit::Detach>(textAt(record, "detach"), textsAt(record, "from"));
}

LessonAction setAction(ObjectReader& record)
{
    const bool hasOwner = record.rest().find("of") && !record.rest().find("of")->isNull();
    if (!hasOwner)
        record.take("of");
    return editing([field = textAt(record, "set"),
                    names = hasOwner ? textsAt(record, "of") : std::vector<std::string>(),
                    value = record.take("to").value_or(Value())](const Snapshot& world) {
        const std::vector<Entity> entities = names.empty() ? std::vector{Entity()} : entitiesNamed(world, names);
        const FieldRef part = Subject::named(world.schema(), entities.front(), field).field;
        const Type& type = *typeAt(*world.schema()[part.type].type, part.path);
        return edit::SetFields{entities.front(),
                               part.type,
                               {{part.path, withReferencesFound(world, type, value)}},
                               {entities.begin() + 1, entities.end()}};
    });
}

/// Its fields are names with plain types, or else it is declared as in a world file.
TypePtr takeLayout(ObjectReader& record)
{
    const Value rest = record.rest();
    if (const Value* given = rest.find("fields"); given && given->as<Value::Object>()) {
        std::vector<Field> fields;
        record.eachMember("fields", [&fields](const std::string& name, const Value& type) {
            const std::optional<Kind> kind = parseKind(ObjectReader::convert<std::string>(type));
            if (!kind || *kind > Kind::Any)
                throw Error("expected a plain type such as i32, f32, string or entity");
            fields.push_back({name, primitiveType(*kind)});
        });
        return structType(std::move(fields));
    }
    Value declaration = Value::Object{{"name", "Declared"}};
    for (const char* key : {"fields", "type", "of", "values", "count"}) {
        if (std::optional<Value> part = record.take(key))
            declaration[key] = std::move(*part);
    }
    Registry scratch;
    try {
        const JsonText file(toJson(Value::Object{{"orrery", 1}, {"components", Value::List{declaration}}}));
        if (const std::vector<std::string> warnings = readWorld(file, scratch); !warnings.empty())
            throw Error(warnings.front());
    } catch (const FileError& error) {
        throw Error(error.cause());
    }
    return scratch.schema()[scratch.schema().require("Declared")].type;
}

template <Role role>
LessonAction typeAction(ObjectReader& record)
{
    return editing([name = textAt(record, roleName(role)), layout = takeLayout(record),
                    baseName = record.take<std::string>("base").value_or("")](const Snapshot& world) -> Edit {
        TypeInfo info{name, layout, role};
        if (!baseName.empty())
            info.base = world.schema().require(baseName, role);
        if (const std::optional<TypeId> known = world.schema().find(name, role))
            return edit::RedefineType{{.type = *known, .layout = layout, .base = info.base}};
        return edit::DefineType{info};
    });
}

LessonAction inputAction(ObjectReader& record)
{
    if (!record.require<bool>("addInput"))
        throw PathError({"addInput"}, "expected true");
    return [](const Snapshot& world) {
        if (findInput(world.schema()))
            return Requests();
        return Requests{request::Apply{edit::DefineType{inputTypeFor(world.schema())}}};
    };
}

LessonAction classAction(ObjectReader& record)
{
    return editing([recipe = DataClass{textAt(record, "class"), record.take<std::string>("base").value_or(""),
                                       record.take("components").value_or(Value::Object())}](const Snapshot&) {
        return edit::DefineClass{recipe};
    });
}

LessonAction removeAction(ObjectReader& record)
{
    const std::string name = textAt(record, "remove");
    const std::string kind = textAt(record, "kind");
    for (const Role role : {Role::Component, Role::Resource, Role::Event}) {
        if (kind == roleName(role))
            return editing([=](const Snapshot& world) { return edit::DeleteType{world.schema().require(name, role)}; });
    }
    if (kind == "system")
        return editing([name](const Snapshot&) { return edit::RemoveSystem{name}; });
    if (kind == "class")
        return editing([name](const Snapshot&) { return edit::RemoveClass{name}; });
    if (kind == "query")
        return editing([name](const Snapshot&) { return edit::RemoveQuery{name}; });
    throw PathError({"kind"}, "expected component, resource, event, system, class or query");
}

LessonAction storageAction(ObjectReader& record)
{
    const std::array kinds{vectorStorage(), mapStorage(), markerStorage()};
    const auto* kind = std::ranges::find(kinds, textAt(record, "to"), &StorageKind::name);
    if (kind == kinds.end())
        throw PathError({"to"}, "expected vector, map or marker");
    return editing([name = textAt(record, "storage"), storage = *kind](const Snapshot& world) {
        const TypeId type = world.schema().require(name);
        return edit::RedefineType{{type, world.schema()[type].type, {}, storage, world.schema()[type].base}};
    });
}

LessonAction scriptAction(ObjectReader& record)
{
    ScriptDefinition script;
    if (record.rest().find("query"))
        script.query = takeQueryText(record, "query");
    record.eachElement(
        "writes", [&script](const Value& type) { script.writes.push_back(ObjectReader::convert<std::string>(type)); });
    script.reads = record.take<std::vector<std::string>>("reads").value_or(std::vector<std::string>());
    record.eachMember("handlers", [&script](const std::string& name, const Value& code) {
        script.handlers[name] = ObjectReader::convert<std::string>(code);
    });
    script.body = textAt(record, "lua");
    return editing([change = edit::DefineSystem{textAt(record, "script"), "lua", script.entry("lua")}](
                       const Snapshot&) { return change; });
}

LessonAction batchAction(ObjectReader& record)
{
    return editing([change = edit::ConfigureSystem{.name = textAt(record, "batch"),
                                                   .batchSize = record.require<std::uint32_t>("to")}](const Snapshot&) {
        return change;
    });
}

LessonAction configureAction(ObjectReader& record)
{
    edit::ConfigureSystem settings{textAt(record, "configure"), record.take<bool>("enabled")};
    if (const std::optional<Value> phase = record.take("phase")) {
        settings.phase = parsePhase(phase->as<std::string>() ? *phase->as<std::string>() : toJson(*phase));
        if (!settings.phase)
            throw PathError({"phase"}, "expected a name such as OnUpdate, or a whole number");
    }
    Requests requests;
    if (settings.enabled || settings.phase)
        requests.emplace_back(request::Apply{settings});
    if (const Value rest = record.rest(); rest.find("rate") || rest.find("interval") || rest.find("once")) {
        const Pace pace{record.take<std::uint32_t>("rate").value_or(1), record.take<double>("interval").value_or(0)};
        pace.validate();
        requests.emplace_back(
            request::Apply{edit::PaceSystem{settings.name, pace, record.take<bool>("once").value_or(false)}});
    }
    if (requests.empty())
        throw Error("expected one of the keys enabled, phase, rate, interval, once");
    return [requests](const Snapshot&) { return requests; };
}

LessonAction moveAction(ObjectReader& record)
{
    if (record.rest().find("before")) {
        return editing([name = textAt(record, "move"), other = textAt(record, "before")](const Snapshot& world) {
            const std::size_t target = positionOfSystem(world, other);
            return edit::MoveSystem{name, positionOfSystem(world, name) < target ? target - 1 : target};
        });
    }
    return editing([name = textAt(record, "move"), other = textAt(record, "after")](const Snapshot& world) {
        const std::size_t target = positionOfSystem(world, other);
        return edit::MoveSystem{name, positionOfSystem(world, name) > target ? target + 1 : target};
    });
}

LessonAction syncAction(ObjectReader& record)
{
    return editing([name = textAt(record, "syncAfter")](const Snapshot& world) {
        return edit::AddSync{positionOfSystem(world, name) + 1};
    });
}

LessonAction queryAction(ObjectReader& record)
{
    return editing([change = edit::SaveQuery{textAt(record, "saveQuery"), takeQueryText(record, "text")}](
                       const Snapshot&) { return change; });
}

} // namespace

LessonAction parseLessonAction(Value entry)
{
    static const std::vector<std::pair<std::string, LessonAction (*)(ObjectReader&)>> kinds = {
        {"frames", framesAction},
        {"spawn", spawnAction},
        {"destroy", destroyAction},
        {"reparent", reparentAction},
        {"attach", attachAction},
        {"detach", detachAction},
        {"set", setAction},
        {"component", typeAction<Role::Component>},
        {"storage", storageAction},
        {"script", scriptAction},
        {"batch", batchAction},
        {"move", moveAction},
        {"syncAfter", syncAction},
        {"saveQuery", queryAction},
        {"resource", typeAction<Role::Resource>},
        {"event", typeAction<Role::Event>},
        {"class", classAction},
        {"addInput", inputAction},
        {"rename", renameAction},
        {"paste", pasteAction},
        {"configure", configureAction},
        {"remove", removeAction}};
    std::vector<std::string> keys(kinds.size());
    std::ranges::transform(kinds, keys.begin(), [](const auto& kind) { return kind.first; });
    // NOLINTNEXTLINE(misc-const-correctness): the function that is picked takes keys from it.
    ObjectReader record(std::move(entry));
    LessonAction action = kinds[kindAmong(record.rest(), keys)].second(record);
    record.requireNothingLeft();
    return action;
}

std::uint32_t takeFrameCount(ObjectReader& record)
{
    constexpr std::uint32_t mostFrames = 10'000;
    const std::uint32_t frames = record.take<std::uint32_t>("frames").value_or(0);
    if (frames > mostFrames)
        throw PathError({"frames"}, "expected at most " + std::to_string(mostFrames));
    return frames;
}

std::string takeQueryText(ObjectReader& record, std::string_view key)
{
    std::string text = textAt(record, key);
    underPath(key, [&text] { parseQuery(text); });
    return text;
}

Subject subjectNamed(const WorldView& world, const std::string& field, const std::optional<std::string>& entity)
{
    return Subject::named(world.schema(), entity ? findEntity(world, *entity) : Entity(), field);
}

std::size_t kindAmong(const Value& object, const std::vector<std::string>& keys)
{
    const auto isGiven = [&object](const std::string& key) { return object.find(key) != nullptr; };
    if (std::ranges::count_if(keys, isGiven) != 1)
        throw Error("expected exactly one of the keys " + detail::joined(keys, ", "));
    return static_cast<std::size_t>(std::ranges::find_if(keys, isGiven) - keys.begin());
}

} // namespace orrery
