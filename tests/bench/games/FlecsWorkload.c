// The workload of Workload.h in Flecs.
#include <flecs.h>

#include "Workload.h"
#include "orrery_flecs.h"

typedef struct {
    float v[4];
} Floats;

typedef struct {
    ecs_world_t* world;
    ecs_entity_t types[WORKLOAD_TYPES];
    uint32_t archetypes[WORKLOAD_ARCHETYPES];
    ecs_entity_t entities[WORKLOAD_ENTITIES];
    uint32_t dice;
} Game;

static Game games[2];

static void spawn(Game* game, ecs_world_t* stage, uint32_t slot)
{
    const Floats value = {{1, 2, 3, (float)slot}};
    game->entities[slot] = ecs_new(stage);
    for (uint32_t type = 0; type < WORKLOAD_TYPES; ++type) {
        if (game->archetypes[slot % WORKLOAD_ARCHETYPES] >> type & 1U)
            ecs_set_id(stage, game->entities[slot], game->types[type], sizeof value, &value);
    }
}

static void add(ecs_iter_t* it)
{
    Floats* written = ecs_field(it, Floats, 0);
    const Floats* read = ecs_field(it, Floats, 1);
    for (int row = 0; row < it->count; ++row) {
        for (int i = 0; i < 4; ++i)
            written[row].v[i] += read[row].v[i] * 0.001F;
    }
}

static void respawn(ecs_iter_t* it)
{
    Game* game = it->ctx;
    for (int i = 0; i < WORKLOAD_RESPAWNS; ++i) {
        const uint32_t slot = workload_random(&game->dice) % WORKLOAD_ENTITIES;
        ecs_delete(it->world, game->entities[slot]);
        spawn(game, it->world, slot);
    }
}

static ecs_entity_t named(ecs_world_t* world, const char* stem, int number)
{
    char name[32];
    (void)snprintf(name, sizeof name, "%s%d", stem, number);
    return ecs_entity(world, {.name = name});
}

static void addSystem(ecs_world_t* world, const ecs_system_desc_t* desc)
{
    ecs_add_id(world, desc->entity, EcsOnUpdate);
    ecs_add_pair(world, desc->entity, EcsDependsOn, EcsOnUpdate);
    ecs_system_init(world, desc);
}

static void setUp(Game* game)
{
    ecs_world_t* world = game->world = ecs_init();
    for (int type = 0; type < WORKLOAD_TYPES; ++type)
        game->types[type] = ecs_struct(world, {.entity = named(world, "Type", type),
                                               .members = {{.name = "v", .type = ecs_id(ecs_f32_t), .count = 4}}});
    for (uint32_t i = 0; i < WORKLOAD_ARCHETYPES; ++i)
        game->archetypes[i] = workload_archetype(i);
    for (uint32_t slot = 0; slot < WORKLOAD_ENTITIES; ++slot)
        spawn(game, world, slot);
    for (int system = 0; system < WORKLOAD_SYSTEMS; ++system) {
        addSystem(world,
                  &(ecs_system_desc_t){.entity = named(world, "Add", system),
                                       .query.terms = {{.id = game->types[WORKLOAD_WRITES(system)]},
                                                       {.id = game->types[WORKLOAD_READS(system)], .inout = EcsIn}},
                                       .callback = add});
    }
    addSystem(world,
              &(ecs_system_desc_t){.entity = ecs_entity(world, {.name = "Respawn"}), .callback = respawn, .ctx = game});
}

static void frame(int isRecorded)
{
    ecs_progress(games[isRecorded].world, 1);
}

static double digest(int isRecorded)
{
    const Game* game = &games[isRecorded];
    double sum = 0;
    for (int slot = 0; slot < WORKLOAD_ENTITIES; ++slot) {
        for (int type = 0; type < WORKLOAD_TYPES; ++type) {
            const Floats* value = ecs_get_id(game->world, game->entities[slot], game->types[type]);
            sum += value ? value->v[0] + value->v[3] : 0;
        }
    }
    return sum;
}

int main(void)
{
    setUp(&games[0]);
    setUp(&games[1]);
    orrery_flecs_attach(games[1].world);
    const int status = workload_run(frame, digest);
    ecs_fini(games[0].world);
    ecs_fini(games[1].world);
    return status;
}
