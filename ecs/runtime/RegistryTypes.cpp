// The part of Registry that registers types, entity types and entity classes.

#include "ecs/base/Named.h"
#include "ecs/json/Comments.h"
#include "ecs/query/Renaming.h"
#include "ecs/reflect/Convert.h"
#include "ecs/runtime/Redefinition.h"
#include "ecs/runtime/Registry.h"
#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/runtime/schedule/detail/Scope.h"
#include "ecs/world/Notes.h"
#include "ecs/world/Snapshot.h"

namespace orrery {

namespace {

/// In these two, an empty new name takes the old one out.
void renameKey(Value& object, const std::string& old, const std::string& name)
{
    auto* members = object.as<Value::Object>();
    if (!members)
        return;
    if (name.empty())
        object.take(old);
    else if (const auto found = std::ranges::find(*members, old, &Value::Object::value_type::first);
             found != members->end())
        found->first = name;
}

/// Wherever a world knows a type by its full name.
void renameType(Registry& registry, const TypeInfo& old, const std::string& name)
{
    WorldInfo& info = registry.editInfo();
    if (old.role == Role::Resource)
        renameKey(info.resourceExtra, old.name, name);
    if (old.role != Role::Component)
        return;
    for (DataClass& recipe : info.classes)
        renameKey(recipe.components, old.name, name);
    std::ranges::replace(info.defaultComponents, old.name, name);
    std::erase(info.defaultComponents, "");
    for (EntityType& type : info.entityTypes) {
        std::ranges::replace(type.components, old.name, name);
        std::ranges::sort(type.components);
    }
    std::erase_if(info.entityTypes, [](const EntityType& type) { return type.components.front().empty(); });

    // What a file gave beyond a type's fields.
    detail::Column& extras = detail::RegistryAccess::tables(registry)[intrinsic::extra];
    extras.forEachIndex([&](EntityIndex index) {
        Value& extra = *extras.reach<Value, detail::Column::Dirty>(index);
        if (extra.find("components"))
            renameKey(extra["components"], old.name, name);
        if (auto* notes = extra.find(notesKey) ? extra[notesKey].as<Value::List>() : nullptr) {
            for (Value& note : *notes) {
                if (const Value* type = note.find("type"); type && *type == Value(old.name) && !name.empty())
                    note["type"] = name;
            }
        }
    });
}

/// A comment finds its place by the names of a type and its fields, in a declaration and in a value.
std::shared_ptr<const std::vector<Comment>> renamedComments(std::vector<Comment> comments, const Renaming& renaming,
                                                            const std::string& newName)
{
    for (Comment& comment : comments) {
        const bool isOfEntity = comment.part.size() > 3 && comment.part.front() == "entities";
        const std::size_t place = isOfEntity ? 3 : 1;
        if (comment.part.size() <= place || comment.part[place] != renaming.before()[renaming.type()].name)
            continue;
        comment.part[place] = newName;
        FieldPath path;
        for (std::string& step : std::span(comment.part).subspan(place + 1)) {
            if (step == "fields")
                continue;
            path.push_back(step);
            step = renaming.newPath(renaming.type(), path).back();
        }
    }
    return std::make_shared<const std::vector<Comment>>(std::move(comments));
}

} // namespace

TypeId Registry::declareType(TypeInfo info)
{
    m_guard.beginChange("declare a type");
    const bool replacesResource = info.role == Role::Resource && schema().find(info.name, Role::Resource);
    const TypeId type = m_tables.declare(std::move(info));
    if (replacesResource)
        ensureResourceValue(type);
    return type;
}

void Registry::redefineType(const Redefinition& change)
{
    m_schedule.requireIdle("redefine a type");
    const SnapshotPtr before = capture();
    const std::vector<detail::TypeMigration> plan = detail::planMigrations(*before, change);
    if (const TypeInfo& old = before->schema()[change.type]; old.name != plan.front().info.name)
        renameType(*this, old, plan.front().info.name);
    if (const Renaming renaming = renamingOf(*before, change); !renaming.empty()) {
        for (SavedQuery& query : editInfo().queries)
            query.text = renaming.inQuery(query.text);
        for (SavedPlot& plot : editInfo().plots) {
            for (std::string& text : plot.queries)
                text = renaming.inQuery(text);
        }
        m_queries.persistent.rename(renaming);
        if (info().comments)
            editInfo().comments = renamedComments(*info().comments, renaming, plan.front().info.name);
    }
    for (const detail::TypeMigration& step : plan) {
        const auto convert = [&step](const Ref& old) {
            return makeBox(step.info.type, step.migration.convert(old.read()));
        };
        m_tables.redefine(step.type, step.info, convert);
        m_schedule.m_queues.convertValues(step.type, convert);
        m_queries.persistent.convertValues(step.type, convert);
        for (DataClass& recipe : editInfo().classes) {
            if (const Value* old = step.info.role == Role::Component ? recipe.components.find(step.info.name) : nullptr)
                recipe.components[step.info.name] = step.migration.convert(*old);
        }
    }
}

void Registry::deleteType(TypeId type)
{
    m_schedule.requireIdle("delete a type");
    const SnapshotPtr before = capture();
    if (const std::string reason = whyNotDelete(*before, type); !reason.empty())
        throw Error(reason);
    renameType(*this, before->schema()[type], {});
    m_schedule.m_queues.dropValues(type);
    m_queries.persistent.dropValues(type);
    m_tables.erase(type);
}

void Registry::defineClass(DataClass recipe)
{
    if (recipe.name.empty())
        throw Error("A class needs a name.");
    if (detail::findNamed(info().entityClasses, recipe.name))
        throw Error("There is already a C++ entity class named " + detail::inQuotes(recipe.name) + '.');
    std::string_view ancestor = recipe.base;
    for (const DataClass* above = nullptr;
         ancestor != recipe.name && (above = detail::findNamed(info().classes, ancestor));)
        ancestor = above->base;
    if (ancestor == recipe.name)
        throw Error("The class " + recipe.name + " cannot be its own ancestor.");
    const auto* given = recipe.components.as<Value::Object>();
    if (!given && !recipe.components.isNull())
        throw Error("The components of a class are an object, not " + describeValue(recipe.components) + '.');
    Value::Object components;
    for (const auto& [name, value] : given ? *given : Value::Object()) {
        const TypeInfo& type = schema()[schema().require(name)];
        underPath(name, [&] { makeBox(type.type, value); });
        components.emplace_back(type.name, value);
    }
    recipe.components = std::move(components);
    std::vector<DataClass>& classes = editInfo().classes;
    if (const auto known = std::ranges::find(classes, recipe.name, &DataClass::name); known != classes.end())
        *known = std::move(recipe);
    else
        classes.push_back(std::move(recipe));
}

void Registry::removeClass(std::string_view name)
{
    if (const auto derived = std::ranges::find(info().classes, name, &DataClass::base); derived != info().classes.end())
        throw Error("Cannot remove the class " + std::string(name) + ": " + derived->name + " derives from it.");
    std::erase_if(editInfo().classes, [name](const DataClass& recipe) { return recipe.name == name; });
}

void Registry::setBase(TypeId type, TypeId base)
{
    m_guard.beginChange("give a type a base");
    m_tables.setBase(type, base);
}

void Registry::declareEntityType(EntityType type)
{
    const std::string refusal = "Cannot declare the entity type " + detail::inQuotes(type.name) + ": ";
    std::ranges::sort(type.components);
    if (type.name.empty() || type.components.empty())
        throw Error(refusal + "it needs a name and at least one component.");
    if (const auto twice = std::ranges::adjacent_find(type.components); twice != type.components.end())
        throw Error(refusal + "it lists " + *twice + " twice.");
    for (const std::string& component : type.components) {
        if (!schema().find(component) && schema().find(component, Role::Intrinsic))
            throw Error(refusal + component + " is not among an entity's components.");
    }
    for (const EntityType& known : info().entityTypes) {
        if (known == type)
            return;
        if (known.name == type.name || known.components == type.components)
            throw Error(refusal + known.name + " is already {" + detail::joined(known.components, ", ") + "}.");
    }
    editInfo().entityTypes.push_back(std::move(type));
}

void Registry::registerClass(EntityClass entityClass)
{
    const EntityClass* known = detail::findNamed(info().entityClasses, entityClass.name);
    if (!known)
        editInfo().entityClasses.push_back(std::move(entityClass));
    else if (known->arguments != entityClass.arguments || known->initialise != entityClass.initialise)
        throw Error("There is already another entity class named " + detail::inQuotes(known->name) + '.');
}

void Registry::declareNativeEntityType(std::string name, std::initializer_list<const detail::NativeType*> components)
{
    m_guard.beginChange("declare an entity type");
    m_tables.orUnregister([&] {
        EntityType declared{std::move(name), {}};
        for (const detail::NativeType* component : components) {
            const TypeId type = detail::registerNative(*this, *component, Role::Component, {});
            declared.components.push_back(schema()[type].name);
        }
        declareEntityType(std::move(declared));
    });
}

} // namespace orrery
