#include "plugins/flecs/QueryRules.h"

#include "ecs/reflect/References.h"
#include "ecs/runtime/Registry.h"
#include "ecs/world/EngineRules.h"
#include "ecs/world/EntityNames.h"
#include "plugins/flecs/DumpReader.h"

namespace flecs {
namespace {

using namespace orrery;

/// A trait is a tag on the entity that stands for the type.
EngineRules::Names typesWithTrait(const WorldView& world, std::string_view trait)
{
    EngineRules::Names paths;
    if (const std::optional<TypeId> tag = world.schema().find(trait))
        world.forEachHolder(*tag, [&](EntityIndex index) { paths.insert(entityPath(world, world.entityAt(index))); });
    return paths;
}

/// Parent storage came with 4.1.5, as did structs without an entity for each member. A dump names no version, so one
/// that shows neither sign counts as current.
bool isBeforeParentStorage(const WorldView& world)
{
    const Schema& schema = world.schema();
    const std::optional<TypeId> structs = schema.find("flecs.meta.struct");
    const std::optional<TypeId> members = schema.find("flecs.meta.member");
    if (!structs || !members || schema.find("flecs.core.Parent"))
        return world.info().provenance.dialect == flecs3Dialect;
    std::set<Entity> withMembers;
    world.forEachHolder(*members,
                        [&](EntityIndex index) { withMembers.insert(world.parentOf(world.entityAt(index))); });
    return withMembers.size() >= world.count(*structs);
}

/// A type whose entity IsA another is found by terms for that one.
void noteSubtypes(const WorldView& world, EngineRules& rules)
{
    const Schema& schema = world.schema();
    const std::optional<TypeId> isA = schema.find(relationshipTypeName("flecs.core.IsA"));
    std::set<std::string, std::less<>> shortNames;
    for (const TypeId type : schema.withRole(Role::Component)) {
        const std::string_view relationship = relationshipIn(schema[type].name);
        shortNames.insert(shortName(relationship.empty() ? schema[type].name : relationship));
    }
    const auto noteBasesOf = [&](EntityIndex index) {
        const Entity entity = world.entityAt(index);
        if (!shortNames.contains(world.nameOf(entity)))
            return;
        const std::string path = entityPath(world, entity);
        std::set<Entity> seen{entity};
        for (std::vector<Entity> waiting{entity}; !waiting.empty();) {
            const std::vector<Entity> bases = referencesIn(world.valueOf(waiting.back(), *isA));
            waiting.pop_back();
            for (const Entity base : bases) {
                if (world.isAlive(base) && seen.insert(base).second) {
                    rules.subtypes[entityPath(world, base)].insert(path);
                    waiting.push_back(base);
                }
            }
        }
    };
    if (isA)
        world.forEachHolder(*isA, noteBasesOf);
}

} // namespace

void declareQueryRules(Registry& registry)
{
    EngineRules rules;
    rules.typesAreEntities = true;
    rules.namesMatchCase = isBeforeParentStorage(registry);
    rules.listsAllChildren = !rules.namesMatchCase;
    rules.skips = {{"flecs.core.Prefab", "it is a prefab"}, {"flecs.core.Disabled", "it is disabled", true}};
    rules.builtIn = {"flecs.core.Prefab",    "flecs.core.Disabled", "flecs.core.IsA",
                     "flecs.core.DependsOn", "flecs.core.SlotOf",   "toggle",
                     "auto_override"};
    rules.namePairs = {"Identifier,Name"};
    rules.transitive = typesWithTrait(registry, "flecs.core.Transitive");
    rules.reflexive = typesWithTrait(registry, "flecs.core.Reflexive");
    rules.singletons = typesWithTrait(registry, "flecs.core.Singleton");
    noteSubtypes(registry, rules);
    registry.editInfo().provenance.queries = rules;

    // With both in the schema, a game's own game.Disabled is shown by its full name, which is how queries need it.
    for (const EngineRules::Skip& skip : rules.skips) {
        if (registry.schema().find(skip.type) || registry.schema().candidates(shortName(skip.type)).empty())
            continue;
        TypeInfo tag{.name = skip.type, .type = structType({})};
        tag.meaning = Meaning::Inactive;
        registry.declareType(std::move(tag));
    }
}

} // namespace flecs
