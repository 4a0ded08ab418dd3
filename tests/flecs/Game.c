// A Flecs game for tests. WORLD is a seed, or "odd". Each mode first prints the names in a random world.
//   flecs_game WORLD dump FILE   writes the world, and prints the ids of the game's own entities
//   flecs_game WORLD answer      prints the ids that match each query on standard input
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

static void printMatches(ecs_world_t* world, const char* text)
{
    ecs_query_t* query = ecs_query(world, {.expr = text});
    if (!query) {
        puts("refused");
        return;
    }
    ecs_strbuf_t ids = ECS_STRBUF_INIT; // Nothing is printed if Flecs aborts halfway.
    ecs_strbuf_appendstr(&ids, "ids");
    for (ecs_iter_t rows = ecs_query_iter(world, query); ecs_query_next(&rows);) {
        for (int i = 0; i < rows.count; ++i) {
            if (isOwn(world, rows.entities[i]))
                ecs_strbuf_append(&ids, " %u", (uint32_t)rows.entities[i]);
        }
    }
    puts(ecs_strbuf_get(&ids));
}

/// Each in a process of its own, since Flecs aborts on a few, or never ends.
static int answer(ecs_world_t* world)
{
    for (char text[4096]; fgets(text, sizeof text, stdin);) {
        text[strcspn(text, "\n")] = '\0';
        fflush(stdout);
        if (fork() == 0) {
            alarm(10);
            printMatches(world, text);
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
    ecs_singleton_set(world, EcsRest, {.port = (uint16_t)atoi(port), .ipaddr = "127.0.0.1"});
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
        options = makeRandomWorld(world, (unsigned)atoi(argv[1]));
    if (strcmp(argv[2], "answer") == 0) {
        ecs_os_api.log_ = NULL;
        ecs_os_api.abort_ = abortQuietly;
        return answer(world);
    }
    if (argc == 4 && strcmp(argv[2], "dump") == 0)
        return dump(world, &options, argv[3]);
    return argc == 4 && strcmp(argv[2], "serve") == 0 ? serve(world, argv[3]) : 2;
}
