#include "ecs/world/DataClasses.h"

#include "ecs/base/Named.h"
#include "ecs/reflect/Convert.h"

namespace orrery {

ResolvedClass resolveClass(const WorldView& world, std::string_view name)
{
    const WorldInfo& info = world.info();
    std::vector<const DataClass*> chain;
    for (const DataClass* recipe = nullptr; (recipe = detail::findNamed(info.classes, name)); name = recipe->base) {
        if (std::ranges::count(chain, recipe) != 0)
            throw Error("The class " + recipe->name + " cannot be its own ancestor.");
        chain.insert(chain.begin(), recipe);
    }
    if ((chain.empty() || !name.empty()) && !detail::findNamed(info.entityClasses, name))
        throw Error("unknown entity class " + detail::inQuotes(name) + detail::suggestion(name, classNames(world)));
    ResolvedClass resolved{std::string(name)};
    for (const DataClass* recipe : chain)
        resolved.components = overlaid(std::move(resolved.components), recipe->components);
    return resolved;
}

std::vector<std::string> classNames(const WorldView& world)
{
    std::vector<std::string> names = detail::namesOf(world.info().entityClasses);
    std::ranges::copy(detail::namesOf(world.info().classes), std::back_inserter(names));
    return names;
}

DataClass classFromEntity(const WorldView& world, Entity entity, std::string name, std::string base)
{
    if (!world.isAlive(entity))
        throw Error("Cannot make a class of entity " + toText(entity) + ": it is not alive.");
    const ResolvedClass inherited = base.empty() ? ResolvedClass() : resolveClass(world, base);
    const Value::Object& given = *inherited.components.as<Value::Object>();
    const auto lacking = std::ranges::find_if(
        given, [&](const auto& part) { return !world.hasType(entity, world.schema().require(part.first)); });
    if (lacking != given.end())
        throw Error("The entity has no " + lacking->first + ", which every " + base + " has.");
    Value::Object components;
    for (const TypeId type : world.componentsOf(entity)) {
        const TypeInfo& info = world.schema()[type];
        if (!info.type->copyable || info.type->kind == Kind::Opaque)
            throw Error("A class cannot hold " + info.name + ", whose value is not reflected or cannot be copied.");
        Value value = world.valueOf(entity, type).read();
        const Value* fromBase = inherited.components.find(info.name);
        // What a C++ class gives is known only by running it, so over one every field is kept.
        if (fromBase && inherited.codeBase.empty()) {
            const Value whole = makeBox(info.type, *fromBase).ref().read();
            if (whole == value)
                continue;
            if (info.type->kind == Kind::Struct)
                std::erase_if(*value.as<Value::Object>(),
                              [&whole](const auto& field) { return *whole.find(field.first) == field.second; });
        }
        components.emplace_back(info.name, std::move(value));
    }
    return {std::move(name), std::move(base), std::move(components)};
}

} // namespace orrery
