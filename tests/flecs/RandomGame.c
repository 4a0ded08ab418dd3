// A random game for FlecsProbeTest: flecs_random_game SEED FRAMES [TRUTH [BUDGET]]
// It prints a checksum for each frame, and at last what each system's query matches.
#include <flecs.h>

#include "orrery_flecs.h"

#include <stdio.h>
#include <stdlib.h>

#define SINCE(minor, patch) ORRERY_FLECS_SINCE(minor, patch)

typedef struct {
    int32_t v;
} Number;

// In the order of the components' names.
enum { plain0, plain1, plain2, inherited, sparse, toggled, loose, numberCount };
enum { mostSystems = 32, rememberedUnits = 64 };

static const char* const numberNames[numberCount] = {"A", "B", "C", "Armor", "Rare", "Shield", "Loose"};

// Threads split the first few by table alone, so that their result does not depend on timing.
enum { threadSafeQueries = 3 };
static const char* const queries[] = {"A",
                                      "A, [in] B",
                                      "B, !C",
                                      "C, ?A",
                                      "[in] Armor, A",
                                      "Armor(self)",
                                      "Rare, [in] A",
                                      "Shield",
                                      "B, [in] A(up)",
                                      "A, [in] ?A(cascade)",
                                      "B || C, Unit",
                                      "A, (Likes, *)",
                                      "Unit, (Owes, *)",
                                      "A, (Likes, $friend), [in] B($friend)",
                                      "A, !{ (Likes, $friend), B($friend) }",
                                      "Unit, (IsA, Tank)",
                                      "A, Score(Score)",
                                      "A, !(ChildOf, *)",
                                      "A, ?Prefab, ?Disabled",
                                      "Unit, $this ~= \"unit1\"",
                                      "Unit, !Unheld",
                                      "Unit, [out] C()"};

typedef struct {
    ecs_entity_t entity;
    char name[16];
    bool isThreaded;
    bool churns;
    int strayType; // It writes that one without saying so, or -1.
    ecs_run_action_t recordedRun;
} System;

static struct {
    ecs_world_t* world;
    uint64_t seed;
    uint64_t checksum;
    ecs_entity_t numbers[numberCount];
    ecs_entity_t score, unit, likes, owes, tank;
    ecs_entity_t units[rememberedUnits];
    unsigned spawned;
    System systems[mostSystems];
    int systemCount;
    FILE* truth;
    long frame;
    int64_t merges; // When the truth was last told, if nothing else could have changed the world since.
    bool isNested;
} game;

static unsigned below(uint64_t* dice, unsigned limit)
{
    *dice = (*dice * 6364136223846793005ULL) + 1442695040888963407ULL;
    return (unsigned)(*dice >> 33) % limit;
}

static uint64_t diceFor(uint64_t one, uint64_t other)
{
    const uint64_t frame = (uint64_t)ecs_get_world_info(game.world)->frame_count_total;
    const uint64_t mixed = ((game.seed << 44) ^ (frame << 32) ^ (one << 16) ^ other) * 0x9E3779B97F4A7C15ULL;
    return mixed ^ (mixed >> 31);
}

static void mix(uint64_t number)
{
    game.checksum = (game.checksum ^ number) * 0x100000001B3ULL;
}

static Number* owned(ecs_entity_t entity, ecs_id_t id)
{
    return ecs_owns_id(game.world, entity, id) ? (Number*)ecs_get_id(game.world, entity, id) : NULL;
}

static void bump(ecs_entity_t entity, ecs_id_t id)
{
    Number* number = owned(entity, id);
    if (number)
        ++number->v;
}

static void setNumber(ecs_world_t* world, ecs_entity_t entity, ecs_id_t id, uint64_t* dice)
{
    const Number number = {(int32_t)below(dice, 100)};
#if !SINCE(0, 1)
    if (id == game.numbers[sparse] && owned(entity, id))
        return; // Flecs would abort.
#endif
    ecs_set_id(world, entity, id, sizeof number, &number);
}

/// Zero if it has been deleted.
static ecs_entity_t anyUnit(uint64_t* dice)
{
    const ecs_entity_t unit = game.units[below(dice, rememberedUnits)];
    return unit && ecs_is_alive(game.world, unit) ? unit : 0;
}

static void spawn(ecs_world_t* world, uint64_t* dice)
{
    const ecs_entity_t parent = below(dice, 4) == 0 ? anyUnit(dice) : 0;
    const ecs_entity_t unit = ecs_new(world);
    if (below(dice, 12) == 0)
        return;
    ecs_add_id(world, unit, game.unit);
    if (parent)
        ecs_add_pair(world, unit, EcsChildOf, parent);
    if (below(dice, 4) == 0)
        ecs_add_pair(world, unit, EcsIsA, game.tank);
    for (int type = 0; type < numberCount; ++type) {
        if (below(dice, type <= plain2 ? 3 : 6) < 2)
            setNumber(world, unit, game.numbers[type], dice);
    }
    if (below(dice, 4) == 0) {
        char name[24];
        (void)snprintf(name, sizeof name, "unit%u", game.spawned);
        ecs_set_name(world, unit, name);
    }
    game.units[game.spawned++ % rememberedUnits] = unit;
}

static void churn(ecs_world_t* world, ecs_entity_t unit, uint64_t* dice)
{
    const ecs_entity_t other = anyUnit(dice);
    const unsigned choice = below(dice, 12);
    if (choice < 3 || !unit || !ecs_has_id(game.world, unit, game.unit))
        spawn(world, dice);
    else if (choice == 3)
        ecs_delete(world, unit);
    else if (choice == 4)
        setNumber(world, unit, game.numbers[below(dice, numberCount)], dice);
    else if (choice == 5)
        ecs_remove_id(world, unit, game.numbers[below(dice, numberCount)]);
    else if (choice == 6 && other)
        ecs_add_pair(world, unit, game.likes, other);
    else if (choice == 7) // Flecs aborts if the target of a queued value dies first.
        setNumber(world, unit, ecs_pair(game.owes, below(dice, 2) ? game.tank : game.likes), dice);
    else if (choice == 8)
        ecs_remove_pair(world, unit, game.likes, EcsWildcard);
    else if (choice == 9)
        ecs_enable_id(game.world, unit, game.numbers[toggled], below(dice, 3) == 0); // 4.0.0 takes no stage.
    else if (choice == 10 && below(dice, 3) == 0)
        ecs_add_id(world, unit, EcsDisabled);
    else if (other)
        ecs_remove_id(world, other, EcsDisabled);
}

static void writeDeclared(const ecs_iter_t* it, ecs_entity_t entity)
{
    const ecs_query_t* query = ecs_system_get(game.world, it->system)->query;
    for (int i = 0; i < query->term_count; ++i) {
        const ecs_term_t* term = &query->terms[i];
        const bool isOwn = ecs_term_match_this(term) && (term->src.id & EcsSelf);
        if (term->inout != EcsInOutDefault || !ecs_get_typeid(game.world, term->id) || ECS_IS_PAIR(term->id))
            continue;
        if (isOwn || term->id == game.score)
            bump(isOwn ? entity : game.score, term->id);
    }
}

static void update(ecs_iter_t* it)
{
    const System* system = it->ctx;
    for (int row = 0; row < it->count; ++row) {
        const ecs_entity_t entity = it->entities[row];
        uint64_t dice = diceFor(it->system, entity);
        if (!system->isThreaded)
            mix(entity); // So the order counts.
        if (below(&dice, 2) == 0)
            writeDeclared(it, entity);
        if (system->strayType >= 0 && below(&dice, 60) == 0)
            bump(entity, game.numbers[system->strayType]);
        if (system->churns && below(&dice, 12) == 0) {
            if (system->isThreaded)
                ecs_remove_id(it->world, entity, game.numbers[plain2]);
            else
                churn(it->world, entity, &dice);
        }
    }
}

static void updateByRun(ecs_iter_t* it)
{
    while (ecs_iter_next(it))
        update(it);
}

static void updateWhatChanged(ecs_iter_t* it)
{
    const bool hasChanged = ecs_iter_changed(it);
    mix(hasChanged);
    if (hasChanged)
        bump(it->entities[0], game.numbers[plain1]);
}

static void skip(ecs_iter_t* it)
{
    ecs_iter_skip(it);
}

/// It changes the world at once, and runs another system within itself.
static void actAtOnce(ecs_iter_t* it)
{
    uint64_t dice = diceFor(it->system, 0);
    ecs_defer_suspend(it->world);
    churn(it->world, anyUnit(&dice), &dice);
    ecs_defer_resume(it->world);
    churn(it->world, anyUnit(&dice), &dice);
    game.isNested = true;
    mix(ecs_run(it->world, game.systems[0].entity, it->delta_time, NULL));
    game.isNested = false;
}

static void keepScore(ecs_iter_t* it)
{
    mix((uint64_t)it->count);
    bump(game.score, game.score);
}

// The truth, in the form of tests/probe/Judge.h

#define TELL(...) (void)fprintf(game.truth, __VA_ARGS__)

static void tellId(ecs_entity_t entity)
{
    TELL(ECS_GENERATION(entity) ? "\"%uv%u\"" : "\"%u\"", (unsigned)(uint32_t)entity, (unsigned)ECS_GENERATION(entity));
}

static void tellKey(const char* key, const char** comma)
{
    TELL("%s\"%s\":", *comma, key);
    *comma = ",";
}

static void tellPairs(ecs_entity_t entity, ecs_entity_t relationship, const char* key, const char** comma)
{
    if (!ecs_owns_id(game.world, entity, ecs_pair(relationship, EcsWildcard)))
        return;
    tellKey(key, comma);
    ecs_entity_t target = 0;
    for (int i = 0; (target = ecs_get_target(game.world, entity, relationship, i)) != 0; ++i) {
        TELL("%s{\"target\":", i ? "," : "[");
        tellId(target);
        if (relationship == game.owes)
            TELL(",\"data\":{\"v\":%d}", owned(entity, ecs_pair(game.owes, target))->v);
        TELL("}");
    }
    TELL("]");
}

static void tellComponents(ecs_entity_t entity)
{
    const ecs_world_t* world = game.world;
    const ecs_entity_t shield = game.numbers[toggled];
    const char* comma = "";
    for (int type = 0; type < numberCount; ++type) {
        if (owned(entity, game.numbers[type])) {
            tellKey(numberNames[type], &comma);
            TELL("{\"v\":%d}", owned(entity, game.numbers[type])->v);
        }
    }
    if (ecs_owns_id(world, entity, game.unit)) {
        tellKey("Unit", &comma);
        TELL("{}");
    }
    if (ecs_owns_id(world, entity, EcsDisabled)) {
        tellKey("flecs.core.Disabled", &comma);
        TELL("{}");
    }
    if (ecs_get_name(world, entity)) {
        tellKey("orrery.Name", &comma);
        TELL("{\"value\":\"%s\"}", ecs_get_name(world, entity));
    }
    if (ecs_get_parent(world, entity)) {
        tellKey("orrery.Parent", &comma);
        TELL("{\"entity\":");
        tellId(ecs_get_parent(world, entity));
        TELL("}");
    }
    if (ecs_owns_id(world, entity, ECS_TOGGLE | shield) && !ecs_is_enabled_id(world, entity, shield)) {
        tellKey("(toggled_off,*)", &comma);
        TELL("[{\"target\":");
        tellId(shield);
        TELL("}]");
    }
    tellPairs(entity, game.likes, "(Likes,*)", &comma);
    tellPairs(entity, game.owes, "(Owes,*)", &comma);
    if (ecs_owns_id(world, entity, game.unit))
        tellPairs(entity, EcsIsA, "(flecs.core.IsA,*)", &comma);
}

static void tellState(const char* after)
{
    const ecs_entities_t entities = ecs_get_entities(game.world);
    TELL("{\"frame\":%ld,\"after\":\"%s\",\"entities\":{", game.frame, after);
    for (int i = 0; i < entities.alive_count; ++i) {
        TELL("%s", i ? "," : "");
        tellId(entities.ids[i]);
        TELL(":{");
        tellComponents(entities.ids[i]);
        TELL("}");
    }
    TELL("},\"resources\":{\"Score\":{\"v\":%d}}}\n", owned(game.score, game.score)->v);
}

static void tellTypes(void)
{
    TELL("{\"resources\":[\"Score\"],\"hasOtherEntities\":false,\"types\":[");
    for (int type = 0; type < numberCount; ++type)
        TELL("\"%s\",", numberNames[type]);
    TELL("\"Unit\",\"flecs.core.Disabled\",\"orrery.Name\",\"orrery.Parent\",\"(toggled_off,*)\",\"(Likes,*)\","
         "\"(Owes,*)\",\"(flecs.core.IsA,*)\"]}\n");
}

/// It goes round the probe's wrapper, which holds the workers back while the main thread is out here.
static void witness(ecs_iter_t* it)
{
    const System* system = it->ctx;
    const bool tells = ecs_stage_get_id(it->world) == 0 && !game.isNested;
    const int64_t merges = ecs_get_world_info(game.world)->merge_count_total;
    if (tells && (merges != game.merges || !ecs_stage_is_readonly(game.world)))
        tellState("");
    system->recordedRun(it);
    if (tells) {
        tellState(system->name);
        game.merges = ecs_stage_is_readonly(game.world) ? merges : -1;
    }
}

// Setting up

static System* addSystem(ecs_system_desc_t desc, ecs_entity_t phase)
{
    System* system = &game.systems[game.systemCount];
    (void)snprintf(system->name, sizeof system->name, "S%d", game.systemCount++);
    desc.entity = ecs_entity(game.world, {.name = system->name});
    desc.ctx = system;
    ecs_add_pair(game.world, desc.entity, EcsDependsOn, phase);
    ecs_add_id(game.world, desc.entity, phase);
    system->entity = ecs_system_init(game.world, &desc);
    system->isThreaded = desc.multi_threaded;
    system->strayType = -1;
    if (!system->entity)
        abort();
    return system;
}

static void addRandomSystem(uint64_t* dice)
{
    const ecs_entity_t phases[] = {EcsPreUpdate, EcsOnUpdate, EcsOnUpdate, EcsPostUpdate};
    const bool isThreaded = game.systemCount != 0 && below(dice, 4) == 0;
    const unsigned query = below(dice, isThreaded ? threadSafeQueries : sizeof queries / sizeof *queries);
    ecs_system_desc_t desc = {.query.expr = queries[query], .multi_threaded = isThreaded};
    if (below(dice, 3) == 0)
        desc.run = updateByRun;
    else
        desc.callback = update;
    if (below(dice, 8) == 0)
        desc.rate = 2;
    System* system = addSystem(desc, phases[below(dice, 4)]);
    system->churns = below(dice, 3) == 0;
    if (below(dice, 2) == 0)
        system->strayType = (int)below(dice, isThreaded ? plain2 + 1 : numberCount);
}

static void watchSystems(void)
{
    for (int i = 0; game.truth && i < game.systemCount; ++i) {
        ecs_system_t* own = (ecs_system_t*)ecs_system_get(game.world, game.systems[i].entity);
        if (own->run != witness)
            game.systems[i].recordedRun = own->run;
        own->run = witness;
    }
}

static ecs_entity_t addNumber(const char* name)
{
    return ecs_struct(game.world, {.entity = ecs_entity(game.world, {.name = name}),
                                   .members = {{.name = "v", .type = ecs_id(ecs_i32_t)}}});
}

static void addTypes(void)
{
    ecs_world_t* world = game.world;
    for (int type = 0; type < numberCount; ++type) {
        game.numbers[type] = addNumber(numberNames[type]);
        ecs_set_hooks_id(world, game.numbers[type], &(ecs_type_hooks_t){.ctor = flecs_default_ctor});
    }
    ecs_add_pair(world, game.numbers[inherited], EcsOnInstantiate, EcsInherit);
    ecs_add_id(world, game.numbers[sparse], EcsSparse);
    ecs_add_id(world, game.numbers[toggled], EcsCanToggle);
#if SINCE(1, 0)
    ecs_add_id(world, game.numbers[loose], EcsDontFragment);
#endif
    game.score = addNumber("Score");
    game.owes = addNumber("Owes");
    game.unit = ecs_entity(world, {.name = "Unit"});
    game.likes = ecs_entity(world, {.name = "Likes"});
    game.tank = ecs_entity(world, {.name = "Tank"});
    ecs_entity(world, {.name = "Unheld"});
}

static void setUp(uint64_t* dice)
{
    ecs_world_t* world = game.world;
    addTypes();
    setNumber(world, game.score, game.score, dice);
    ecs_add_id(world, game.tank, EcsPrefab);
    setNumber(world, game.tank, game.numbers[inherited], dice);
    setNumber(world, game.tank, game.numbers[plain2], dice); // Not A, which 4.0.0 would let A(up) inherit.
    ecs_observer(world, {.query.expr = "C", .events = {EcsOnAdd, EcsOnRemove}, .callback = keepScore});
    for (int i = 0; i < 40; ++i)
        spawn(world, dice);
    for (unsigned i = 5 + below(dice, 8); i > 0; --i)
        addRandomSystem(dice);
    ecs_system_desc_t watcher = {.query.expr = "[in] A", .callback = updateWhatChanged};
#ifdef EcsQueryDetectChanges
    watcher.query.flags = EcsQueryDetectChanges;
#endif
    addSystem(watcher, EcsOnValidate);
    addSystem((ecs_system_desc_t){.query.expr = "A", .callback = skip}, EcsOnValidate);
    addSystem((ecs_system_desc_t){.callback = keepScore}, EcsOnStart);
    addSystem((ecs_system_desc_t){.query.expr = "[out] A()", .callback = keepScore}, EcsOnLoad);
    if (below(dice, 2) == 0)
        addSystem((ecs_system_desc_t){.callback = actAtOnce, .immediate = true}, EcsOnUpdate);
    if (game.seed % 4 == 1)
        ecs_set_threads(world, 3);
    else if (game.seed % 4 == 3)
        ecs_set_task_threads(world, 2);
}

static void sumUpWorld(void)
{
    const ecs_entities_t entities = ecs_get_entities(game.world);
    const ecs_world_info_t* info = ecs_get_world_info(game.world);
    for (int i = 0; i < entities.alive_count; ++i) {
        mix(entities.ids[i]);
        for (int type = 0; type < numberCount; ++type) {
            const Number* number = owned(entities.ids[i], game.numbers[type]);
            mix(number ? (uint64_t)number->v + 1 : 0);
        }
    }
    mix((uint64_t)owned(game.score, game.score)->v);
    mix((uint64_t)info->merge_count_total);
    mix((uint64_t)info->id_create_total);
    mix((uint64_t)info->table_create_total);
    printf("frame %llx\n", (unsigned long long)game.checksum);
}

static void printMatches(void)
{
    for (int i = 0; i < game.systemCount; ++i) {
        const ecs_query_t* query = ecs_system_get(game.world, game.systems[i].entity)->query;
        if (!(query->flags & EcsQueryMatchThis))
            continue;
        printf("matches %s", game.systems[i].name);
        for (ecs_iter_t it = ecs_query_iter(game.world, query); ecs_query_next(&it);) {
            for (int row = 0; row < it.count; ++row)
                printf(" %u", (unsigned)(uint32_t)it.entities[row]);
        }
        printf("\n");
    }
}

int main(int count, char** arguments)
{
    if (count < 3)
        return 2;
    game.seed = strtoull(arguments[1], NULL, 10);
    game.world = ecs_init();
    game.truth = count > 3 ? fopen(arguments[3], "w") : NULL;
    uint64_t dice = diceFor(0, 0);
    if (below(&dice, 2) == 0)
        orrery_flecs_attach(game.world);
    setUp(&dice);
    orrery_flecs_attach(game.world);
    if (count > 4)
        orrery_set_budget(orrery_game, strtoull(arguments[4], NULL, 10));
    if (game.truth)
        tellTypes();
    for (game.frame = 1; game.frame <= strtol(arguments[2], NULL, 10); ++game.frame) {
        if (below(&dice, 3) == 0)
            churn(game.world, anyUnit(&dice), &dice);
        if (below(&dice, 6) == 0 && game.systemCount < mostSystems)
            addRandomSystem(&dice);
        if (below(&dice, 6) == 0)
            ecs_enable(game.world, game.systems[below(&dice, 5)].entity, below(&dice, 2));
        watchSystems();
        game.merges = -1;
        ecs_progress(game.world, 0.25F);
        if (game.truth) {
            tellState("");
            tellState("(end)");
        }
        sumUpWorld();
    }
    printMatches();
    if (game.truth && fclose(game.truth) != 0)
        return 1;
    return ecs_fini(game.world);
}
