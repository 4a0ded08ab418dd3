#include "inspector/panels/query/EntityWord.h"

#include "ecs/world/EntityNames.h"

namespace orrery {

std::string entityWord(const WorldView& world, Entity entity)
{
    if (!world.nameOf(entity).empty()) {
        if (std::string path = entityPath(world, entity); entityIfAny(world, path) == entity)
            return path;
    }
    return '#' + shownId(world, entity);
}

} // namespace orrery
