#include "Game.h"

#include <stdio.h>

enum { mostUnits = 80 };

typedef struct {
    ecs_entity_t items[mostUnits];
    unsigned count;
} List;

typedef struct {
    ecs_world_t* world;
    uint64_t state;
    bool hasModules, hasHiddenState, hasParentStorage, hasBranches;
    List types, relationships, scopes, prefabs, units;
    ecs_entity_t mixin;
} Maker;

static unsigned below(Maker* maker, unsigned limit)
{
    maker->state = (maker->state * 6364136223846793005ULL) + 1442695040888963407ULL;
    return (unsigned)(maker->state >> 33) % limit;
}

static bool oneIn(Maker* maker, unsigned count)
{
    return below(maker, count) == 0;
}

static ecs_entity_t append(List* list, ecs_entity_t entity)
{
    return list->items[list->count++] = entity;
}

/// Zero if it has been deleted.
static ecs_entity_t anyOf(Maker* maker, const List* list)
{
    const ecs_entity_t entity = list->count ? list->items[below(maker, list->count)] : 0;
    return entity && ecs_is_alive(maker->world, entity) ? entity : 0;
}

static void announce(const Maker* maker, const char* kind, ecs_entity_t entity)
{
    char* path = ecs_get_path(maker->world, entity);
    if (path[0] != '#')
        printf("%s %s\n", kind, path);
    ecs_os_free(path);
}

static ecs_entity_t anyPolicy(Maker* maker)
{
    const ecs_entity_t policies[] = {0, EcsInherit, EcsInherit, EcsOverride, EcsDontInherit};
    return policies[below(maker, 5)];
}

static ecs_entity_t declare(Maker* maker, const char* kind, List* list, ecs_entity_t type, ecs_entity_t policy)
{
    if (policy)
        ecs_add_pair(maker->world, type, EcsOnInstantiate, policy);
    if (policy == EcsInherit)
        announce(maker, "inherited", type);
    announce(maker, kind, type);
    return append(list, type);
}

static void makeTypes(Maker* maker)
{
    ecs_world_t* world = maker->world;
    List* types = &maker->types;
    declare(maker, "type", types, makeComponent(world, "Position"), 0);
    declare(maker, "type", types, makeComponent(world, "Armor"), EcsInherit);
    declare(maker, "type", types, makeComponent(world, "Speed"), EcsOverride);
    declare(maker, "type", types, makeComponent(world, "Secret"), EcsDontInherit);
    declare(maker, "type", types, makeComponent(world, "Mass"), anyPolicy(maker));
    declare(maker, "type", types, makeEntity(world, "Enemy"), EcsInherit);
    declare(maker, "type", types, makeEntity(world, "Boss"), anyPolicy(maker));
    if (oneIn(maker, 3))
        declare(maker, "type", types, makeEntity(world, "Disabled"), 0);
    makeComponent(world, "Unused");
    if (maker->hasModules) {
        ecs_add_id(world, append(&maker->scopes, makeEntity(world, "parts")), EcsModule);
        declare(maker, "type", types, makeComponent(world, "parts.Engine"), anyPolicy(maker));
    }
    if (maker->hasHiddenState) {
        ecs_add_id(world, declare(maker, "toggled", types, makeComponent(world, "Shield"), 0), EcsCanToggle);
#if FLECS_IS_AT_LEAST(1, 0)
        ecs_add_id(world, declare(maker, "sparse", types, makeComponent(world, "Heat"), 0), EcsDontFragment);
        ecs_add_id(world, declare(maker, "sparse", types, makeComponent(world, "Charge"), 0), EcsDontFragment);
        ecs_add_id(world, declare(maker, "sparse", types, makeEntity(world, "Wet"), 0), EcsDontFragment);
#endif
    }

    List* relationships = &maker->relationships;
    declare(maker, "relationship", relationships, makeEntity(world, "Likes"), anyPolicy(maker));
    declare(maker, "relationship", relationships, makeComponent(world, "Owes"), anyPolicy(maker));
    ecs_add_id(world, declare(maker, "traversable", relationships, makeEntity(world, "Guards"), 0), EcsTraversable);
    ecs_add_id(world, declare(maker, "traversable", relationships, makeEntity(world, "LocatedIn"), 0), EcsTransitive);

    const ecs_entity_t rules = makeComponent(world, "Rules");
#if FLECS_IS_AT_LEAST(1, 1)
    if (oneIn(maker, 2))
        ecs_add_id(world, rules, EcsSingleton);
#endif
    setNumber(world, rules, rules, 1);
    announce(maker, "singleton", rules);

    // As child_of<squads>() makes it in C++.
    const ecs_entity_t squads = makeEntity(world, "squads");
    ecs_set(world, squads, EcsComponent, {0, 0});
    append(&maker->scopes, squads);
}

static void add(Maker* maker, ecs_entity_t entity, ecs_id_t id)
{
    if (ecs_get_typeid(maker->world, id))
        setNumber(maker->world, entity, id, (int32_t)below(maker, 100));
    else
        ecs_add_id(maker->world, entity, id);
}

/// Targets are older than their sources, so there are no cycles.
static void furnish(Maker* maker, ecs_entity_t entity, const List* targets)
{
    for (unsigned i = 0; i < maker->types.count; ++i) {
        const ecs_entity_t type = maker->types.items[i];
        if (!oneIn(maker, i == 0 ? 2 : 3))
            continue;
        add(maker, entity, type);
        if (ecs_has_id(maker->world, type, EcsCanToggle) && !oneIn(maker, 3))
            ecs_enable_id(maker->world, entity, type, oneIn(maker, 2));
    }
    for (unsigned i = 0; i < maker->relationships.count; ++i) {
        const ecs_entity_t relationship = maker->relationships.items[i];
        const bool takesOne = !maker->hasBranches && ecs_has_id(maker->world, relationship, EcsTransitive);
        for (unsigned left = oneIn(maker, 3) ? 1 + below(maker, 2) : 0; left != 0; --left) {
            const ecs_entity_t target = anyOf(maker, targets);
            if (target && !(takesOne && ecs_has_pair(maker->world, entity, relationship, EcsWildcard)))
                add(maker, entity, ecs_pair(relationship, target));
        }
    }
}

static ecs_entity_t makePrefab(Maker* maker, const char* path, ecs_entity_t base)
{
    const ecs_entity_t prefab = makeEntity(maker->world, path);
    ecs_add_id(maker->world, prefab, EcsPrefab);
    if (base)
        ecs_add_pair(maker->world, prefab, EcsIsA, base);
    furnish(maker, prefab, &maker->units);
    announce(maker, "prefab", prefab);
    return prefab;
}

static void makePrefabs(Maker* maker)
{
    const char* names[] = {"Vehicle", "Tank", "Scout", "Tower", "Elite"};
    for (unsigned i = 0; i < 5; ++i) {
        append(&maker->prefabs, makePrefab(maker, names[i], i == 3 ? 0 : anyOf(maker, &maker->prefabs)));
        if (i == 3)
            makePrefab(maker, "Tower.gun", 0);
    }
    maker->mixin = makePrefab(maker, "Veteran", 0);
}

static void adopt(Maker* maker, ecs_entity_t child, ecs_entity_t parent)
{
#if FLECS_IS_AT_LEAST(1, 5)
    if (maker->hasParentStorage && oneIn(maker, 2)) {
        ecs_set(maker->world, child, EcsParent, {parent});
        return;
    }
#endif
    ecs_add_pair(maker->world, child, EcsChildOf, parent);
}

static void makeUnit(Maker* maker, bool mayBeInstance)
{
    ecs_world_t* world = maker->world;
    const ecs_entity_t unit = ecs_new(world);
    const ecs_entity_t parent = oneIn(maker, 3) ? 0 : anyOf(maker, oneIn(maker, 4) ? &maker->scopes : &maker->units);
    if (parent)
        adopt(maker, unit, parent);
    if (oneIn(maker, 2)) {
        char name[32];
        snprintf(name, sizeof name, "unit_%u", maker->units.count);
        ecs_set_name(world, unit, name);
    }
    if (mayBeInstance && oneIn(maker, 2))
        ecs_add_pair(world, unit, EcsIsA, anyOf(maker, &maker->prefabs));
    if (mayBeInstance && maker->hasBranches && oneIn(maker, 4))
        ecs_add_pair(world, unit, EcsIsA, maker->mixin);
    furnish(maker, unit, &maker->units);
    if (oneIn(maker, 8))
        ecs_add_id(world, unit, EcsDisabled);
    append(&maker->units, unit);
}

ecs_world_to_json_desc_t makeRandomWorld(ecs_world_t* world, unsigned seed)
{
    Maker maker = {.world = world,
                   .state = seed * 0x9E3779B97F4A7C15ULL,
                   .hasModules = seed % 4 == 1 || seed % 8 == 7,
                   .hasHiddenState = seed % 4 == 2 || seed % 8 == 7,
                   .hasParentStorage = FLECS_IS_AT_LEAST(1, 5) && seed % 4 == 3,
                   .hasBranches = seed % 3 == 2};
    makeTypes(&maker);
    while (maker.units.count < 5)
        makeUnit(&maker, false);
    makePrefabs(&maker);
    while (maker.units.count < 50)
        makeUnit(&maker, true);
    // Their indices are then used again.
    for (unsigned i = 0; i < 6; ++i) {
        const ecs_entity_t unit = maker.units.items[25 + below(&maker, 25)];
        if (ecs_is_alive(world, unit))
            ecs_delete(world, unit);
    }
    while (maker.units.count < mostUnits)
        makeUnit(&maker, true);
    for (unsigned i = 0; i < maker.units.count; ++i) {
        if (ecs_is_alive(world, maker.units.items[i]))
            announce(&maker, "entity", maker.units.items[i]);
    }
    for (unsigned i = 0; i < maker.scopes.count; ++i)
        announce(&maker, "scope", maker.scopes.items[i]);
    if (maker.hasParentStorage)
        puts("world with Parent storage");
    if (!FLECS_IS_AT_LEAST(1, 6))
        puts("world before 4.1.6");
    if (maker.hasBranches)
        puts("world with branches");
    // To leave anything out, Flecs uses a negated `up` term, which also loses children in Parent storage.
    return (ecs_world_to_json_desc_t){.serialize_builtin = maker.hasParentStorage,
                                      .serialize_modules = maker.hasModules || maker.hasParentStorage};
}
