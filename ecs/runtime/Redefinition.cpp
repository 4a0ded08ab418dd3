#include "ecs/runtime/Redefinition.h"

#include "ecs/base/Error.h"
#include "ecs/base/Text.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/query/QuerySyntax.h"
#include "ecs/query/Renaming.h"
#include "ecs/reflect/Convert.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Snapshot.h"
#include "ecs/world/detail/Tables.h"

#include <unordered_map>

namespace orrery {
namespace {

TypePtr withBaseFields(const Type& subtype, const TypePtr& oldType, const Redefinition& change)
{
    const Type& oldBase = *oldType;
    Value::Object ownDefaults;
    for (const Field& inherited : oldBase.fields) {
        if (const Field* own = subtype.field(inherited.name); own && own->initial != inherited.initial)
            ownDefaults.emplace_back(own->name, own->initial.isNull() ? defaultValue(*own->type) : own->initial);
    }
    const Value migrated = Migration(oldType, change.layout, change.sources).convert(ownDefaults);
    std::vector<Field> fields = change.layout->fields;
    for (Field& field : fields) {
        if (const Value* own = migrated.find(field.name))
            field.initial = makeBox(field.type, *own).ref().read();
    }
    std::ranges::copy_if(subtype.fields, std::back_inserter(fields),
                         [&oldBase](const Field& field) { return !oldBase.field(field.name); });
    return structType(std::move(fields));
}

/// A number stands for an id. A text stands for a path of names, as in the files that an importer may have misjudged.
Migration::References referencesOf(const FrozenView& world)
{
    const auto spell = [world](Entity entity, const Type& to) -> Value {
        if (entity.isNull())
            return defaultValue(to);
        if (to.isNumber() || !world.isAlive(entity))
            return idText(world, entity).substr(entity.isUnresolved() ? 1 : 0);
        return entityPath(world, entity);
    };
    const auto find = [world, known = std::make_shared<std::unordered_map<std::string, Entity>>()](const Value& value) {
        if (known->empty()) {
            *known = {{"", {}}, {"#0", {}}};
            world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
                const Entity entity = world.entityAt(index);
                for (const std::string& text :
                     {idText(world, entity), '#' + idText(world, entity), entityPath(world, entity)})
                    known->try_emplace(text, entity);
            });
        }
        const auto found = known->find(value.as<std::string>() ? *value.as<std::string>() : describeValue(value));
        if (found == known->end())
            throw Error("there is no such entity");
        return found->second;
    };
    return {spell, find};
}

void forEachValueOf(const Snapshot& world, TypeId type, const std::function<void(const Value&)>& visit)
{
    const TypeInfo& info = world.schema()[type];
    world.forEachHolder(type,
                        [&](EntityIndex index) { visit(Ref{info.type.get(), world.valueAt(type, index)}.read()); });
    if (info.role == Role::Resource && world.pageCount() == 0 && world.hasAt(type, 0))
        visit(world.resourceValue(type).read());
    for (const CommandGroup& group : world.queuedCommands()) {
        for (const Command& command : group.commands) {
            if (command.value && command.type == type)
                visit(command.value->ref().read());
        }
    }
    for (const Event& event : world.events()) {
        if (event.type == type)
            visit(event.value->ref().read());
    }
    for (const DataClass& recipe : world.info().classes) {
        if (const Value* value = info.role == Role::Component ? recipe.components.find(info.name) : nullptr)
            visit(*value);
    }
}

std::string lossText(Migration::Loss loss, std::size_t count, const Value& example)
{
    const std::string values = count == 1 ? "1 value" : std::to_string(count) + " values";
    const std::string such =
        (count == 1 ? " (" : " (such as ") + detail::excerpt(toJson(example, {}, OddBytes::SpellOut)) + ')';
    if (loss == Migration::Loss::Unfit)
        return values + such + " will not fit, and will take the default";
    return values + such + (loss == Migration::Loss::Removed ? " will be removed" : " will be rounded");
}

/// The type or the subtype that C++ code is bound to, if any.
std::optional<TypeId> nativeAmongFamily(const Snapshot& world, TypeId type)
{
    const std::vector<TypeId> family = world.schema().familyOf(type);
    for (const auto& bindings : world.sharedTables()->types->bindings) {
        for (const detail::BoundSchema::Binding& binding : bindings) {
            if (binding.fits && binding.type && std::ranges::count(family, *binding.type) != 0)
                return binding.type;
        }
    }
    return std::nullopt;
}

void requireFreeName(const Schema& schema, const TypeInfo& old, const std::string& name)
{
    if (!relationshipIn(old.name).empty() || !relationshipIn(name).empty())
        throw Error("A relationship is named after its entity, so it cannot be renamed here.");
    if (schema.find(name, old.role))
        throw Error("There is already a " + roleName(old.role) + " named " + detail::inQuotes(name) + '.');
}

} // namespace

std::string whyNotRedefine(const Snapshot& world, TypeId type)
{
    const TypeInfo& info = world.schema()[type];
    if (info.name.empty())
        return "That type has been deleted.";
    if (info.role == Role::Intrinsic || info.type->kind == Kind::Opaque || info.origin == Origin::Undeclared)
        return info.name + " has no fields that could be changed.";
    const std::optional<TypeId> native = nativeAmongFamily(world, type);
    return native ? world.schema()[*native].name + " is a C++ type, so its fields are fixed." : "";
}

std::string whyNotDelete(const Snapshot& world, TypeId type)
{
    const Schema& schema = world.schema();
    const std::string& name = schema[type].name;
    if (name.empty())
        return "That type has been deleted.";
    if (!schema.subtypesOf(type).empty())
        return name + " is the base of " + schema[schema.subtypesOf(type).front()].name + '.';
    if (schema[type].role == Role::Intrinsic || nativeAmongFamily(world, type))
        return name + " is a C++ type, so it cannot be deleted.";
    return {};
}

std::vector<detail::TypeMigration> detail::planMigrations(const Snapshot& world, const Redefinition& change)
{
    if (const std::string reason = whyNotRedefine(world, change.type); !reason.empty())
        throw Error(reason);
    const Schema& schema = world.schema();
    const TypeInfo& old = schema[change.type];
    if (!change.layout || (old.type->kind == Kind::Struct && change.layout->kind != Kind::Struct))
        throw Error(old.name + " must stay a struct.");
    const std::string& name = change.name.empty() ? old.name : change.name;
    if (name != old.name)
        requireFreeName(schema, old, name);
    std::vector<TypeMigration> plan;
    for (const TypeId type : schema.familyOf(change.type)) {
        TypeInfo info = schema[type];
        if (std::exchange(info.origin, Origin::Declared) == Origin::Inferred)
            info.isCorrected = true;
        if (type == change.type) {
            info.name = name;
            info.type = change.layout;
            info.storage = change.storage;
            info.base = change.base;
        } else {
            info.type = underPath(info.name, [&] { return withBaseFields(*info.type, old.type, change); });
            if ((info.type->size == 0) != (schema[type].type->size == 0))
                info.storage.reset();
        }
        if (info.storage)
            info.storage->create(*info.type); // Throws if it cannot hold the type.
        plan.push_back({type, info, Migration(schema[type].type, info.type, change.sources, referencesOf(world))});
    }
    if (const std::string reason = change.base ? whyNotBase(schema, plan.front().info, change.type, *change.base) : "";
        !reason.empty())
        throw Error(reason);
    return plan;
}

Renaming renamingOf(const Snapshot& world, const Redefinition& change)
{
    return {world.schema(), change.type, detail::planMigrations(world, change).front().info, change.sources};
}

std::vector<std::string> lossesOf(const Snapshot& world, const Redefinition& change, const std::stop_token& stop)
{
    std::vector<std::string> sentences;
    for (const detail::TypeMigration& step : detail::planMigrations(world, change)) {
        std::map<std::pair<FieldPath, Migration::Loss>, std::pair<std::size_t, Value>> losses;
        forEachValueOf(world, step.type, [&](const Value& value) {
            throwIfStopped(stop);
            std::ignore =
                step.migration.convert(value, [&losses](const FieldPath& path, Migration::Loss loss, const Value& old) {
                    ++losses.try_emplace({path, loss}, 0, old).first->second.first;
                });
        });
        for (const auto& [key, tally] : losses)
            sentences.push_back(fieldText(world.schema().displayName(step.type), key.first) + ": " +
                                lossText(key.second, tally.first, tally.second) + '.');
    }
    return sentences;
}

} // namespace orrery
