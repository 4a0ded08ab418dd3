#include "ecs/entity/EntityBuilder.h"

#include "ecs/Registry.h"
#include "ecs/detail/Named.h"
#include "ecs/reflect/Convert.h"

namespace orrery {

EntityBuilder& EntityBuilder::withClass(std::string_view name, const Value& arguments)
{
    const EntityClass recipe = detail::requireNamed(m_registry->info().entityClasses, name, "entity class");
    Box given = underPath(recipe.name, [&] {
        return arguments.isNull() ? makeBox(recipe.arguments) : makeBox(recipe.arguments, arguments);
    });
    recipe.initialise(given.data(), *this);
    return *this;
}

Entity EntityBuilder::build()
{
    requireUnbuilt();
    m_registry->beginChange("create an entity");
    // Everything that can be refused comes before the entity exists.
    ownParts();
    std::vector<TypeId> types;
    types.reserve(m_parts.size());
    m_registry->m_tables.orUnregister([&] {
        for (const Part& part : m_parts) {
            if (types.emplace_back(m_registry->requireNative(*part.type, Role::Component)) != intrinsic::parent)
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
    std::erase_if(m_parts, [&type](const Part& part) { return part.type->slot == type.slot; });
    m_parts.push_back({&type, std::make_shared<Box>(std::move(value))});
}

void EntityBuilder::ownParts()
{
    for (Part& part : m_parts) {
        if (part.value.use_count() == 1)
            continue;
        if (!part.value->type()->copyable)
            throw Error("This builder shares its " + part.type->name + " with another, and that cannot be copied.");
        part.value = std::make_shared<Box>(Box::copyOf(part.value->type(), part.value->data()));
    }
}

void* EntityBuilder::valueOf(const detail::NativeType& type)
{
    ownParts();
    for (const Part& part : m_parts) {
        if (part.type->slot == type.slot)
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
