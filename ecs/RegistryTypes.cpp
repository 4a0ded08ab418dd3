// The part of Registry that registers types, entity types and entity classes.

#include "ecs/Registry.h"
#include "ecs/detail/Named.h"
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
