#include "ecs/runtime/EntityBuilder.h"

#include "ecs/base/Named.h"
#include "ecs/reflect/Convert.h"
#include "ecs/runtime/Registry.h"
#include "ecs/world/DataClasses.h"

namespace orrery {

EntityBuilder& EntityBuilder::withClass(std::string_view name, const Value& arguments)
{
    const ResolvedClass resolved = resolveClass(*m_registry, name);
    if (!resolved.codeBase.empty()) {
        const EntityClass recipe = *detail::findNamed(m_registry->info().entityClasses, resolved.codeBase);
        Box given = underPath(recipe.name, [&] {
            return arguments.isNull() ? makeBox(recipe.arguments) : makeBox(recipe.arguments, arguments);
        });
        recipe.initialise(given.data(), *this);
    } else if (!arguments.isNull() && arguments != Value(Value::Object())) {
        throw Error("The class " + std::string(name) + " takes no arguments.");
    }
    for (const auto& [component, fields] : *resolved.components.as<Value::Object>())
        overlay(m_registry->schema().require(component), fields);
    return *this;
}

void EntityBuilder::overlay(TypeId type, const Value& fields)
{
    requireUnbuilt();
    const auto known = std::ranges::find_if(m_parts, [&](const Part& part) { return idOf(part) == type; });
    const TypePtr& layout = known == m_parts.end() ? m_registry->schema()[type].type : known->value->type();
    const auto value = std::make_shared<Box>(
        makeBox(layout, known == m_parts.end() ? fields : overlaid(known->value->ref().read(), fields)));
    if (known == m_parts.end())
        m_parts.push_back({nullptr, value, type});
    else
        known->value = value;
}

std::optional<TypeId> EntityBuilder::idOf(const Part& part) const
{
    return part.type ? m_registry->m_tables.findForPresence(*part.type, Role::Component) : part.id;
}

Entity EntityBuilder::build()
{
    requireUnbuilt();
    m_registry->m_guard.beginChange("create an entity");
    // Everything that can be refused comes before the entity exists.
    ownParts();
    std::vector<TypeId> types;
    types.reserve(m_parts.size());
    m_registry->m_tables.orUnregister([&] {
        for (const Part& part : m_parts) {
            if (types.emplace_back(part.type ? detail::requireNative(*m_registry, *part.type, Role::Component)
                                             : part.id) != intrinsic::parent)
                continue;
            if (const Entity parent = static_cast<const Parent*>(part.value->data())->entity; !parent.isNull())
                m_registry->requireAlive(parent, "give a child to");
        }
    });
    const Entity entity = m_registry->createBare();
    m_built = true;
    for (std::size_t i = 0; i < types.size(); ++i)
        m_registry->store(types[i], entity.index, std::move(*m_parts[i].value));
    m_parts.clear();
    return entity;
}

void EntityBuilder::put(const detail::NativeType& type, Box value)
{
    requireUnbuilt();
    std::erase_if(m_parts, [&type](const Part& part) { return part.type && part.type->slot == type.slot; });
    m_parts.push_back({&type, std::make_shared<Box>(std::move(value))});
}

void EntityBuilder::ownParts()
{
    for (Part& part : m_parts) {
        if (part.value.use_count() == 1)
            continue;
        if (!part.value->type()->copyable)
            throw Error("This builder shares its " +
                        (part.type ? part.type->name : m_registry->schema()[part.id].name) +
                        " with another, and that cannot be copied.");
        part.value = std::make_shared<Box>(Box::copyOf(part.value->type(), part.value->data()));
    }
}

void* EntityBuilder::valueOf(const detail::NativeType& type)
{
    ownParts();
    for (const Part& part : m_parts) {
        if (part.type && part.type->slot == type.slot)
            return part.value->data();
    }
    throw Error("The entity being built has no " + type.name + '.');
}

void EntityBuilder::requireUnbuilt() const
{
    if (m_built)
        throw Error("This builder has already built its entity; start another.");
}

} // namespace orrery
