// A Flecs game for tests. WORLD is a seed, or "odd". Each mode first prints the names in a random world.
//   flecs_game WORLD dump FILE   writes the world, and prints the ids of the game's own entities
//   flecs_game WORLD answer      prints the ids that match each query on standard input
//   flecs_game WORLD cached      the same, with each query cached as a system's is
//   flecs_game WORLD serve PORT  runs with REST on 127.0.0.1, until standard input ends

#include "Game.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

ecs_entity_t makeEntity(ecs_world_t* world, const char* path)
{
    return ecs_entity(world, {.name = path});
}

ecs_entity_t makeComponent(ecs_world_t* world, const char* path)
{
    return ecs_struct(world,
                      {.entity = makeEntity(world, path), .members = {{.name = "v", .type = ecs_id(ecs_i32_t)}}});
}

void setNumber(ecs_world_t* world, ecs_entity_t entity, ecs_id_t component, int32_t number)
{
    ecs_set_id(world, entity, component, sizeof number, &number);
}

static bool isOwn(const ecs_world_t* world, ecs_entity_t entity)
{
    while (entity && entity != EcsFlecs)
        entity = ecs_get_parent(world, entity);
    return !entity;
}

static bool isSkipped(const ecs_query_t* query, ecs_entity_t entity)
{
    return (!(query->flags & EcsQueryMatchPrefab) && ecs_has_id(query->world, entity, EcsPrefab)) ||
           (!(query->flags & EcsQueryMatchDisabled) && ecs_has_id(query->world, entity, EcsDisabled));
}

/// Flecs remembers what it found above or below a table, and uses that for tables that it does not fit. Then a query's
/// matches differ from what Flecs says of each entity by itself, which it works out afresh.
static bool agreesWithItself(const ecs_query_t* query, const char* text, const ecs_map_t* matches)
{
    if (ecs_map_get(matches, 0)) // That is no entity.
        return false;
    // A cache comes before any term, as `_` does here. Only a cached query can cascade.
    char* plain = flecs_asprintf("%s%s", query->cache_kind == EcsQueryCacheNone ? "" : "_, ", text);
    for (char* word = strstr(plain, "cascade"); word; word = strstr(word, "cascade"))
        memcpy(word, (char[]){' ', ' ', ' ', ' ', ' ', 'u', 'p'}, sizeof "cascade" - 1);
    const ecs_query_t* afresh = ecs_query(query->world, {.expr = plain});
    const ecs_entities_t all = ecs_get_entities(query->world);
    for (int i = 0; afresh && i < all.alive_count; ++i) {
        if (!isOwn(query->world, all.ids[i]) || isSkipped(query, all.ids[i]) || all.ids[i] == query->entity)
            continue;
        ecs_iter_t rows = ecs_query_iter(query->world, afresh);
        ecs_iter_set_var(&rows, 0, all.ids[i]);
        if (ecs_iter_is_true(&rows) != (ecs_map_get(matches, all.ids[i]) != NULL))
            return false;
    }
    return true;
}

static void printMatches(ecs_world_t* world, const char* text, bool isCached)
{
    ecs_query_t* query =
        ecs_query(world, {.expr = text, .cache_kind = isCached ? EcsQueryCacheAuto : EcsQueryCacheDefault});
    if (!query) {
        puts("refused");
        return;
    }
    ecs_strbuf_t ids = ECS_STRBUF_INIT; // Nothing is printed if Flecs aborts halfway.
    ecs_map_t matches;
    ecs_map_init(&matches, NULL);
    for (ecs_iter_t rows = ecs_query_iter(world, query); ecs_query_next(&rows);) {
        for (int i = 0; i < rows.count; ++i) {
            if (!isOwn(world, rows.entities[i]) || rows.entities[i] == query->entity)
                continue;
            ecs_map_ensure(&matches, rows.entities[i]);
            ecs_strbuf_append(&ids, " %u", (uint32_t)rows.entities[i]);
        }
    }
    const char* listed = ecs_strbuf_get(&ids);
    printf("%s%s\n", agreesWithItself(query, text, &matches) ? "ids" : "inconsistent", listed ? listed : "");
}

/// Each in a process of its own, since Flecs aborts on a few, or never ends.
static int answer(ecs_world_t* world, bool isCached)
{
    for (char text[4096]; fgets(text, sizeof text, stdin);) {
        text[strcspn(text, "\n")] = '\0';
        fflush(stdout);
        if (fork() == 0) {
            alarm(10);
            printMatches(world, text, isCached);
            fflush(stdout);
            _exit(0);
        }
        int status = 0;
        if (wait(&status) < 0)
            return 1;
        if (status != 0)
            puts("aborted");
    }
    return 0;
}

static int dump(ecs_world_t* world, const ecs_world_to_json_desc_t* options, const char* path)
{
    const char* json = ecs_world_to_json(world, options);
    FILE* file = fopen(path, "w");
    if (!json || !file || fputs(json, file) < 0 || fclose(file) != 0)
        return 1;
    // Not by a query, which is what is being judged.
    const ecs_entities_t all = ecs_get_entities(world);
    printf("ids");
    for (int i = 0; i < all.alive_count; ++i) {
        if (isOwn(world, all.ids[i]))
            printf(" %u", (uint32_t)all.ids[i]);
    }
    puts("");
    return 0;
}

static int serve(ecs_world_t* world, const char* port)
{
    ecs_singleton_set(world, EcsRest, {.port = (uint16_t)strtoul(port, NULL, 10), .ipaddr = "127.0.0.1"});
    for (struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN}; poll(&input, 1, 10) == 0;)
        ecs_progress(world, 0);
    return 0;
}

static void abortQuietly(void)
{
    _exit(3);
}

int main(int argc, char** argv)
{
    if (argc < 3)
        return 2;
    ecs_world_t* world = ecs_init();
    ecs_world_to_json_desc_t options = {0};
    if (strcmp(argv[1], "odd") == 0)
        makeOddWorld(world);
    else
        options = makeRandomWorld(world, (unsigned)strtoul(argv[1], NULL, 10));
    const bool isCached = strcmp(argv[2], "cached") == 0;
    if (isCached || strcmp(argv[2], "answer") == 0) {
        ecs_os_api.log_ = NULL;
        ecs_os_api.abort_ = abortQuietly;
        return answer(world, isCached);
    }
    if (argc == 4 && strcmp(argv[2], "dump") == 0)
        return dump(world, &options, argv[3]);
    return argc == 4 && strcmp(argv[2], "serve") == 0 ? serve(world, argv[3]) : 2;
}
