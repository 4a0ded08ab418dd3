// The part of Registry that registers types, entity types and entity classes.

#include "ecs/Redefinition.h"
#include "ecs/Registry.h"
#include "ecs/detail/Named.h"
#include "ecs/history/Snapshot.h"
#include "ecs/reflect/Convert.h"
#include "ecs/schedule/detail/Scope.h"

namespace orrery {

TypeId Registry::declareType(TypeInfo info)
{
    beginChange("declare a type");
    const bool replacesResource = info.role == Role::Resource && schema().find(info.name, Role::Resource);
    const TypeId type = m_tables.declare(std::move(info));
    if (replacesResource)
        ensureResourceValue(type);
    return type;
}

void Registry::redefineType(const Redefinition& change)
{
    m_schedule.requireIdle("redefine a type");
    for (const detail::TypeMigration& step : detail::planMigrations(*capture(), change)) {
        const auto convert = [&step](const Ref& old) {
            return makeBox(step.info.type, step.migration.convert(old.read()));
        };
        m_tables.redefine(step.type, step.info, convert);
        m_schedule.m_queues.convertValues(step.type, convert);
        m_persistent.convertValues(step.type, convert);
        for (DataClass& recipe : editInfo().classes) {
            if (const Value* old = step.info.role == Role::Component ? recipe.components.find(step.info.name) : nullptr)
                recipe.components[step.info.name] = step.migration.convert(*old);
        }
    }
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
    beginChange("give a type a base");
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

TypeId Registry::registerNative(const detail::NativeType& native, Role role, const TypeOptions& options)
{
    if (m_tables.isBound(native, role))
        return m_tables.bind(native, role, options);
    // Raising is legal inside each(), whose loop no event type can disturb. It takes another thread to be in the way.
    const detail::Scope* scope = detail::Scope::current(*this);
    if (role == Role::Event && (!scope || (scope->depth() == 0 && scope->system()->info.access.exclusive)))
        ++m_structureVersion;
    else
        beginChange("register a type");

    const TypeId type = m_tables.orUnregister([&] {
        if (native.base && role != Role::Resource)
            registerNative(*native.base, role, {});
        return m_tables.bind(native, role, options);
    });
    m_schedule.m_queues.convertEvents(type, schema()[type].type);
    return type;
}

TypeId Registry::requireNative(const detail::NativeType& native, Role role)
{
    const TypeId type = registerNative(native, role, {});
    return m_tables.find(native, role).value_or(type);
}

void Registry::declareNativeEntityType(std::string name, std::initializer_list<const detail::NativeType*> components)
{
    beginChange("declare an entity type");
    m_tables.orUnregister([&] {
        EntityType declared{std::move(name), {}};
        for (const detail::NativeType* component : components) {
            const TypeId type = registerNative(*component, Role::Component, {});
            declared.components.push_back(schema()[type].name);
        }
        declareEntityType(std::move(declared));
    });
}

} // namespace orrery
