#include "ecs/serial/detail/EntityCodec.h"
#include "ecs/world/WorldView.h"

#include <algorithm>
#include <set>

namespace orrery::detail {
namespace {

std::vector<TypeId> componentsToSave(const Codec& codec, const WorldView& world, Entity entity,
                                     const ComponentChoice& choice)
{
    const Schema& schema = world.schema();
    std::vector<TypeId> types = world.componentsOf(entity);
    if (choice) {
        std::set<TypeId> chosen;
        for (const std::string& name : *choice) {
            const std::optional<TypeId> exact = schema.find(name);
            chosen.insert(exact ? *exact : schema.require(name));
        }
        std::erase_if(types, [&](TypeId type) { return !chosen.contains(type); });
    } else {
        std::erase_if(types, [&](TypeId type) { return !codec.knows(*schema[type].type); });
    }
    // The order of registration differs between programs, and the bytes should not.
    std::ranges::sort(types, {}, [&schema](TypeId type) -> const std::string& { return schema[type].name; });
    return types;
}

} // namespace

void requireLiving(const WorldView& world, Entity entity)
{
    if (!world.isAlive(entity))
        throw Error("entity " + toText(entity) + " does not exist");
}

std::string registeredName(const WorldView& world, const Type& type, const std::string& nativeName)
{
    const Schema& schema = world.schema();
    const std::optional<TypeId> named = schema.find(nativeName);
    if (named && sameNativeType(*schema[*named].type, type))
        return nativeName;
    for (const TypeId component : schema.withRole(Role::Component)) {
        if (sameNativeType(*schema[component].type, type))
            return schema[component].name;
    }
    if (!named)
        throw Error("Cannot save " + nativeName + ": the world has no such component; register it first.");
    return nativeName;
}

Value encodeEntity(const Codec& codec, const WorldView& world, Entity entity, const ComponentChoice& choice)
{
    requireLiving(world, entity);
    Value tree;
    tree["id"] = entity;
    if (const std::string_view name = world.nameOf(entity); !name.empty())
        tree["name"] = std::string(name);
    if (const Entity parent = world.parentOf(entity); !parent.isNull())
        tree["parent"] = parent;
    Value::Object components;
    for (const TypeId type : componentsToSave(codec, world, entity, choice)) {
        const std::string& name = world.schema()[type].name;
        components.emplace_back(name, underPath(name, [&] { return codec.encode(world.valueOf(entity, type)); }));
    }
    tree["components"] = std::move(components);
    return tree;
}

Value encodeEntities(const Codec& codec, const WorldView& world, std::span<const Entity> entities,
                     const ComponentChoice& choice)
{
    Value::List trees;
    std::set<Entity> seen;
    for (const Entity entity : entities) {
        if (!seen.insert(entity).second)
            throw Error("entity " + toText(entity) + " is listed twice");
        trees.push_back(
            underPath(std::to_string(trees.size()), [&] { return encodeEntity(codec, world, entity, choice); }));
    }
    return trees;
}

} // namespace orrery::detail
