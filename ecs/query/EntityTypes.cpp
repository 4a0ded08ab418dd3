#include "ecs/query/EntityTypes.h"

namespace orrery {

const EntityType* entityTypeOf(const WorldView& world, std::span<const TypeId> components)
{
    std::vector<std::string> names;
    for (const TypeId type : components)
        names.push_back(world.schema()[type].name);
    std::ranges::sort(names);
    const auto found = std::ranges::find(world.info().entityTypes, names, &EntityType::components);
    return found == world.info().entityTypes.end() ? nullptr : &*found;
}

const EntityType* entityTypeOf(const WorldView& world, Entity entity)
{
    return entityTypeOf(world, world.componentsOf(entity));
}

Filter filterOf(const Schema& schema, const EntityType& type)
{
    std::vector<TypeId> components;
    for (const std::string& name : type.components) {
        const std::optional<TypeId> component = schema.find(name);
        if (!component)
            return Filter::of(Filter::Op::Any, {});
        components.push_back(*component);
    }
    return Filter::exactSet(schema, components);
}

std::vector<EntityGroup> groupByComponents(const WorldView& world, const RowSet& rows)
{
    std::vector<EntityGroup> groups;
    std::map<std::vector<TypeId>, std::size_t> positions;
    rows.forEach(rows.whole(), [&](EntityIndex index) {
        const Entity entity = world.entityAt(index);
        const auto [entry, isNew] = positions.try_emplace(world.componentsOf(entity), groups.size());
        if (isNew) {
            const EntityType* type = entityTypeOf(world, entry->first);
            groups.push_back({entry->first, type ? type->name : "", {}});
        }
        groups[entry->second].entities.push_back(entity);
    });
    return groups;
}

} // namespace orrery
