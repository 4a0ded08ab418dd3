// The part of Registry that keeps resources and contexts.

#include "ecs/reflect/Convert.h"
#include "ecs/runtime/Registry.h"
#include "ecs/runtime/schedule/detail/Scope.h"

#include <algorithm>

namespace orrery {

void Registry::setResource(TypeId type, Box value)
{
    m_guard.beginChange("replace a resource");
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
    m_guard.beginChange("add a resource");
    if (native.slot != detail::nativeSlotOf(typeid(EntityTable))) {
        if (detail::Column& column = m_tables[detail::requireNative(*this, native, Role::Resource)]; !column.has(0))
            return column;
    }
    throw Error("Cannot add the " + native.name + " resource: the world already has one.");
}

void Registry::ensureResourceValue(TypeId type)
{
    if (!hasAt(type, 0))
        setResource(type, makeBox(schema()[type].type));
}

} // namespace orrery
