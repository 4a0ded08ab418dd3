#include "ecs/entity/BuiltInUse.h"

#include "ecs/detail/RegistryAccess.h"

#include <algorithm>

namespace orrery {

bool isForeignWorld(const WorldView& world)
{
    const Value* facts = world.info().extra.find("imported");
    return facts && (facts->find("format") || facts->find("countsFromZero"));
}

void removeBuiltInTime(Registry& registry)
{
    const std::optional<TypeId> time = registry.schema().find("Time", Role::Resource);
    if (time && registry.schema()[*time].origin == Origin::BuiltIn)
        detail::RegistryAccess::tables(registry)[*time].clear();
}

std::vector<TypeId> offeredTypes(const WorldView& world, Role role)
{
    const bool isForeign = isForeignWorld(world);
    std::vector<TypeId> types;
    std::ranges::copy_if(world.schema().withRole(role), std::back_inserter(types), [&](TypeId type) {
        return !isForeign || world.schema()[type].origin != Origin::BuiltIn || world.count(type) != 0;
    });
    return types;
}

} // namespace orrery
