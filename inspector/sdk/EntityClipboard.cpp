#include "inspector/sdk/EntityClipboard.h"

#include "ecs/reflect/Convert.h"
#include "ecs/runtime/CopyEntities.h"
#include "ecs/serial/WorldFile.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/RelationIndex.h"
#include "ecs/world/Snapshot.h"

namespace orrery {

std::string entitiesAsJson(const WorldView& world, const std::vector<Entity>& entities)
{
    const RelationIndex children = RelationIndex::ofParents(world, world.holdersOf(intrinsic::parent));
    std::set<Entity> chosen;
    for (std::vector<Entity> waiting = entities; !waiting.empty();) {
        const Entity entity = waiting.back();
        waiting.pop_back();
        if (!chosen.insert(entity).second)
            continue;
        if (chosen.size() > mostCopiedEntities)
            throw Error("At most " + std::to_string(mostCopiedEntities) + " entities can be copied at once.");
        for (const TypeId type : world.componentsOf(entity)) {
            if (const TypeInfo& info = world.schema()[type]; !info.type->copyable || !info.type->fullyVisible)
                throw PathError(
                    {info.name},
                    "it holds data that is not reflected, which JSON would lose; duplicate the entity instead");
        }
        std::ranges::copy(children.sourcesOf(entity), std::back_inserter(waiting));
    }
    Registry fragment;
    const auto keepAsText = [&](Entity other) {
        const std::string text = world.isAlive(other) ? entityPath(world, other) : idText(world, other);
        return fragment.editInfo().addUnresolved(text.substr(other.isUnresolved() ? 1 : 0));
    };
    copyEntities(world, std::vector(chosen.begin(), chosen.end()), fragment, keepAsText);
    return worldText(*fragment.capture());
}

std::vector<Entity> pasteEntities(Registry& registry, const std::string& json)
{
    Registry fragment;
    try {
        const JsonText text(json);
        if (!text.hasTopLevelKey("orrery"))
            throw Error(R"(it is not JSON of the form {"orrery": 1, "entities": […]})");
        if (const std::vector<std::string> warnings = readWorld(text, fragment); !warnings.empty())
            throw Error(warnings.front());
        if (fragment.count(intrinsic::alive) == 0)
            throw Error("it has no entities");
    } catch (const Error& error) {
        throw Error(std::string("Cannot paste the clipboard: ") + error.what());
    }
    const SnapshotPtr before = registry.capture(); // So that a pasted namesake is not taken for the one that is meant.
    const auto lookUp = [&](Entity other) {
        const std::string text = idText(fragment, other).substr(other.isUnresolved() ? 1 : 0);
        try {
            return findEntity(*before, text);
        } catch (const Error&) {
            return registry.editInfo().addUnresolved(text); // Problems lists it.
        }
    };
    try {
        std::vector<Entity> roots = copyEntities(fragment, fragment.holdersOf(intrinsic::alive), registry, lookUp);
        std::erase_if(roots, [&registry](Entity copy) { return !registry.parentOf(copy).isNull(); });
        return roots;
    } catch (const Error& error) {
        throw Error(std::string("Cannot paste the clipboard: ") + error.what());
    }
}

} // namespace orrery
