// The part of Registry that keeps resources and contexts.

#include "ecs/Registry.h"
#include "ecs/reflect/Convert.h"
#include "ecs/schedule/detail/Scope.h"

#include <algorithm>

namespace orrery {

void Registry::setResource(TypeId type, Box value)
{
    beginChange("replace a resource");
    if (schema()[type].role != Role::Resource)
        throw Error(schema()[type].name + " is not a resource.");
    store(type, 0, std::move(value));
}

void Registry::setResourceField(TypeId type, const FieldPath& path, const Value& value)
{
    if (!hasAt(type, 0))
        throw Error("The world has no " + schema()[type].name + " resource.");
    changePart(type, 0, path, value);
}

Value Registry::context(std::string_view name) const
{
    const auto found = std::ranges::find(info().contexts, name, &Value::Object::value_type::first);
    return found == info().contexts.end() ? Value() : found->second;
}

void Registry::setContext(std::string name, Value value)
{
    Value::Object& contexts = editInfo().contexts;
    const auto found = std::ranges::find(contexts, name, &Value::Object::value_type::first);
    if (found != contexts.end() && value.isNull())
        contexts.erase(found);
    else if (found != contexts.end())
        found->second = std::move(value);
    else if (!value.isNull())
        contexts.emplace_back(std::move(name), std::move(value));
}

detail::Column& Registry::columnForNewResource(const detail::NativeType& native)
{
    beginChange("add a resource");
    if (native.slot != detail::nativeSlotOf(typeid(EntityTable))) {
        if (detail::Column& column = m_tables[requireNative(native, Role::Resource)]; !column.has(0))
            return column;
    }
    throw Error("Cannot add the " + native.name + " resource: the world already has one.");
}

void* Registry::resourceAt(const detail::NativeType& native, Use use)
{
    const std::optional<TypeId> type = lookUp(native, Role::Resource);
    // Another engine's world has no Time of ours until code asks for it.
    if (type && !m_tables[*type].has(0) && schema()[*type].origin == Origin::BuiltIn && !detail::Scope::current(*this))
        ensureResourceValue(*type);
    if (!type || !m_tables[*type].has(0))
        throw Error("The world has no " + native.name + " resource; add it first.");
    checkAccess(*type, use);
    return use == Use::Write ? m_tables[*type].modify(0) : m_tables[*type].find(0);
}

void Registry::ensureResourceValue(TypeId type)
{
    if (!hasAt(type, 0))
        setResource(type, makeBox(schema()[type].type));
}

} // namespace orrery
