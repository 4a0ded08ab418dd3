#include "inspector/lessons/Actions.h"

#include "ecs/base/Text.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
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

LessonAction spawnAction(ObjectReader& record)
{
    return [name = textAt(record, "spawn")](const Snapshot& world) {
        EntityIndex lowestFree = 1;
        for (; world.hasAt(intrinsic::alive, lowestFree); ++lowestFree) {
        }
        return Requests{request::Apply{edit::Spawn{}}, request::Apply{edit::Rename{world.entityAt(lowestFree), name}}};
    };
}

LessonAction destroyAction(ObjectReader& record)
{
    return editing(
        [name = textAt(record, "destroy")](const Snapshot& world) { return edit::Destroy{{findEntity(world, name)}}; });
}

LessonAction reparentAction(ObjectReader& record)
{
    return editing(
        [child = textAt(record, "reparent"), parent = record.take<std::string>("to")](const Snapshot& world) {
            return edit::Reparent{{findEntity(world, child)}, parent ? findEntity(world, *parent) : Entity()};
        });
}

LessonAction attachAction(ObjectReader& record)
{
    return editing([type = textAt(record, "attach"), entity = textAt(record, "to")](const Snapshot& world) {
        return edit::Attach{findEntity(world, entity), world.schema().require(type)};
    });
}

LessonAction detachAction(ObjectReader& record)
{
    return editing([type = textAt(record, "detach"), entity = textAt(record, "from")](const Snapshot& world) {
        return edit::Detach{findEntity(world, entity), world.schema().require(type)};
    });
}

LessonAction setAction(ObjectReader& record)
{
    return editing([field = textAt(record, "set"), entity = record.take<std::string>("of"),
                    value = record.take("to").value_or(Value())](const Snapshot& world) {
        const Subject subject = subjectNamed(world, field, entity);
        const auto* name = value.as<std::string>();
        const bool isReference =
            typeAt(*world.schema()[subject.field.type].type, subject.field.path)->kind == Kind::Entity;
        return edit::SetFields{subject.entity,
                               subject.field.type,
                               {{subject.field.path, name && isReference ? Value(findEntity(world, *name)) : value}}};
    });
}

LessonAction componentAction(ObjectReader& record)
{
    std::vector<Field> fields;
    record.eachMember("fields", [&fields](const std::string& name, const Value& type) {
        const std::optional<Kind> kind = parseKind(ObjectReader::convert<std::string>(type));
        if (!kind || *kind > Kind::Any)
            throw Error("expected a plain type such as i32, f32, string or entity");
        fields.push_back({name, primitiveType(*kind)});
    });
    return [info = TypeInfo{textAt(record, "component"), structType(std::move(fields))}](const Snapshot& world) {
        if (const std::optional<TypeId> known = world.schema().find(info.name))
            return Requests{request::Apply{edit::RedefineType{{*known, info.type}}}};
        return Requests{request::Apply{edit::DefineType{info}}};
    };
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

LessonAction moveAction(ObjectReader& record)
{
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
        {"frames", framesAction},     {"spawn", spawnAction},         {"destroy", destroyAction},
        {"reparent", reparentAction}, {"attach", attachAction},       {"detach", detachAction},
        {"set", setAction},           {"component", componentAction}, {"storage", storageAction},
        {"script", scriptAction},     {"batch", batchAction},         {"move", moveAction},
        {"syncAfter", syncAction},    {"saveQuery", queryAction}};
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
