#include "plugins/flecs/DumpDoubts.h"

#include "ecs/base/Text.h"
#include "ecs/world/EntityNames.h"

namespace flecs {

using namespace orrery;

namespace {

std::optional<TypeId> typeCalled(const Schema& schema, std::string_view path)
{
    const std::optional<TypeId> type = schema.find(path);
    return type && schema[*type].name == path ? type : std::nullopt;
}

/// Those with data. The dump may name only one of them, whichever the entities really hold.
std::vector<std::string> dontFragmentTypes(const WorldView& world)
{
    const std::optional<TypeId> trait = typeCalled(world.schema(), "flecs.core.DontFragment");
    const std::optional<TypeId> component = typeCalled(world.schema(), "flecs.core.Component");
    std::vector<std::string> paths;
    if (!trait || !component)
        return paths;
    world.forEachHolder(*trait, [&](EntityIndex index) {
        const Entity type = world.entityAt(index);
        if (world.valueOf(type, *component).at(FieldPath{"size"}).read().toDouble().value_or(0) > 0)
            paths.push_back(entityPath(world, type));
    });
    return paths;
}

} // namespace

std::vector<std::string> doubtsAboutDump(const WorldView& world)
{
    std::vector<std::string> doubts;
    if (typeCalled(world.schema(), "flecs.core.Parent"))
        doubts.emplace_back("Flecs may have left entities out of this dump, as it does with children in "
                            "flecs.core.Parent storage; attach to the game to see them all");
    if (const std::vector<std::string> types = dontFragmentTypes(world); types.size() > 1)
        doubts.push_back("Flecs may have written the value of one DontFragment type under the name of another (" +
                         detail::excerpt(detail::joined(types, ", ")) +
                         "); attach to the game to see them as they are");
    return doubts;
}

} // namespace flecs
