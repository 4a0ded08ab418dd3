#include "ecs/runtime/CopyEntities.h"

#include "ecs/reflect/Convert.h"
#include "ecs/reflect/References.h"
#include "ecs/runtime/Registry.h"

#include <map>

namespace orrery {

std::vector<Entity> copyEntities(const WorldView& from, std::span<const Entity> originals, Registry& into,
                                 const EntityMap& outsider)
{
    std::vector<Entity> copies;
    std::map<Entity, Entity> counterparts;
    for (const Entity original : originals)
        counterparts[original] = copies.emplace_back(into.createBare());
    std::map<Entity, Entity> outsiders;
    const EntityMap counterpart = [&](Entity reference) {
        if (counterparts.contains(reference))
            return counterparts.at(reference);
        return outsiders.contains(reference) ? outsiders.at(reference) : outsiders[reference] = outsider(reference);
    };
    const bool isSameWorld = &from == &into;
    for (const Entity original : originals) {
        std::vector<TypeId> types = from.componentsOf(original);
        types.push_back(intrinsic::name);
        if (isSameWorld)
            types.insert(types.end(), {intrinsic::definition, intrinsic::extra});
        if (isSameWorld || counterparts.contains(from.parentOf(original)))
            types.push_back(intrinsic::parent);
        std::erase_if(types, [&](TypeId type) { return !from.hasAt(type, original.index); });
        for (const TypeId type : types) {
            const TypeInfo& info = from.schema()[type];
            const std::optional<TypeId> known = into.schema().find(info.name, info.role);
            underPath(info.name, [&] {
                const TypeId target =
                    known && sameShape(*into.schema()[*known].type, *info.type) ? *known : matchingType(into, info);
                copyValue(info.type, from.valueAt(type, original.index), into, counterparts.at(original), target,
                          counterpart);
            });
        }
    }
    return copies;
}

void copyValue(const TypePtr& type, const void* value, Registry& into, Entity holder, TypeId target,
               const EntityMap& counterpart)
{
    Box copy = Box::copyOf(type, value);
    if (holdsReferences(*type))
        copy.forEachEntity(
            [&](Entity& reference) { reference = reference.isNull() ? reference : counterpart(reference); });
    const TypePtr& layout = into.schema()[target].type;
    Box fitting = layout == type || sameShape(*layout, *type) ? std::move(copy) : makeBox(layout, copy.ref().read());
    if (holder.isNull())
        into.setResource(target, std::move(fitting));
    else
        into.addValue(holder, target, std::move(fitting));
}

TypeId matchingType(Registry& into, TypeInfo info)
{
    const std::optional<TypeId> known = into.schema().find(info.name, info.role);
    if (known &&
        (into.schema()[*known].origin != Origin::BuiltIn || info.origin == Origin::BuiltIn || into.count(*known) != 0))
        return *known;
    info.base.reset();
    return into.declareType(std::move(info));
}

} // namespace orrery
