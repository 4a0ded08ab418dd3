#include "ecs/world/WorldView.h"

#include "ecs/world/BuiltIns.h"

#include <algorithm>
#include <cmath>

namespace orrery {

bool WorldView::hasAt(TypeId type, EntityIndex index) const
{
    const PageMask* mask = presence(type, pageOf(index));
    return mask && mask->test(slotOf(index));
}

std::optional<TypeId> WorldView::actualType(TypeId type, EntityIndex index) const
{
    if (hasAt(type, index))
        return type;
    for (const TypeId subtype : schema().subtypesOf(type)) {
        if (hasAt(subtype, index))
            return subtype;
    }
    return std::nullopt;
}

Entity WorldView::entityAt(EntityIndex index) const
{
    const auto* generation = static_cast<const std::uint32_t*>(valueAt(intrinsic::generation, index));
    return {index, generation ? *generation : 0};
}

bool WorldView::isAlive(Entity entity) const
{
    return hasAt(intrinsic::alive, entity.index) && entityAt(entity.index) == entity;
}

bool WorldView::hasType(Entity entity, TypeId type) const
{
    return isAlive(entity) && hasAt(type, entity.index);
}

Ref WorldView::valueOf(Entity entity, TypeId type) const
{
    return {schema()[type].type.get(), isAlive(entity) ? valueAt(type, entity.index) : nullptr};
}

Ref WorldView::resourceValue(TypeId type) const
{
    return {schema()[type].type.get(), valueAt(type, 0)};
}

std::vector<TypeId> WorldView::componentsOf(Entity entity) const
{
    std::vector<TypeId> types;
    if (!isAlive(entity))
        return types;
    for (const TypeId type : schema().withRole(Role::Component)) {
        if (hasAt(type, entity.index))
            types.push_back(type);
    }
    return types;
}

std::string_view WorldView::nameOf(Entity entity) const
{
    const auto* name = static_cast<const Name*>(valueOf(entity, intrinsic::name).data);
    return name ? std::string_view(name->value) : std::string_view();
}

Entity WorldView::parentOf(Entity entity) const
{
    const auto* parent = static_cast<const Parent*>(valueOf(entity, intrinsic::parent).data);
    return parent ? parent->entity : Entity();
}

std::vector<Entity> WorldView::holdersOf(TypeId type) const
{
    std::vector<Entity> holders;
    forEachHolder(type, [&](EntityIndex index) { holders.push_back(entityAt(index)); });
    return holders;
}

std::vector<TypeId> offeredTypes(const WorldView& world, Role role)
{
    std::vector<TypeId> types;
    std::ranges::copy_if(world.schema().withRole(role), std::back_inserter(types), [&](TypeId type) {
        return !world.info().provenance.isForeign() || world.schema()[type].origin != Origin::BuiltIn ||
               world.count(type) != 0;
    });
    std::ranges::stable_partition(types, [&](TypeId type) { return !world.schema()[type].isEngines; });
    return types;
}

double frameSeconds(const WorldView& world)
{
    const std::optional<TypeId> time = world.schema().find("Time", Role::Resource);
    const Ref given = time ? world.resourceValue(*time).at(FieldPath{"dt"}) : Ref();
    if (!given && world.info().provenance.isForeign())
        return Time().dt;
    const double dt = given.read().toDouble().value_or(0);
    return std::isfinite(dt) && dt > 0 ? dt : 0;
}

} // namespace orrery
