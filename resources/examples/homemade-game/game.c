/* A game with an ECS of its own. The lines for Orrery are those that name it. Try: orrery -- ./game
 *
 * A ball that bounces should lose height, yet one climbs higher and higher. Which system does that, and why? */

#include "orrery_probe.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct Position {
    float x, y;
} Position;

typedef struct Motion {
    float fall;
    float bounce;
} Motion;

enum { BALLS = 20 };

/* A storage keeps its values beside the ids of their owners. */
typedef struct Storage {
    uint32_t owners[BALLS];
    size_t count;
    void* values;
} Storage;

static Position positions[BALLS];
static Motion motions[BALLS];
static Storage living = {{0}, 0, NULL};
static Storage placed = {{0}, 0, positions};
static Storage moving = {{0}, 0, motions};
static int bounces;

static void scan(orrery_type* type, void* storage)
{
    const Storage* rows = storage;
    orrery_rows(type, rows->owners, rows->count, rows->values);
}

static void attachOrrery(void)
{
    /* Ids have 4 bytes, all of them the index, and 0 stands for none. */
    orrery_probe* probe =
        orrery_start(&(orrery_engine){.id_size = 4, .index_bits = 32, .scan_entities = scan, .context = &living});
    if (!probe)
        return;
    /* Only a game that is recorded without Orrery, or without -g, needs to declare fields. */
    ORRERY_FIELD(Position, x, ORRERY_F32);
    ORRERY_FIELD(Position, y, ORRERY_F32);
    orrery_add_type(
        probe, &(orrery_type_desc){.name = "Position", .size = sizeof(Position), .scan = scan, .context = &placed});
    orrery_add_type(probe,
                    &(orrery_type_desc){.name = "Motion", .size = sizeof(Motion), .scan = scan, .context = &moving});
    ORRERY_WATCH("Bounces", int, &bounces);
}

static void spawn(void)
{
    const size_t row = living.count;
    living.owners[row] = placed.owners[row] = moving.owners[row] = (uint32_t)row + 1;
    living.count = placed.count = moving.count = row + 1;
    positions[row] = (Position){(float)row * 20, -100 - ((float)row * 5)};
    motions[row] = (Motion){0, row == 13 ? 1.1F : 0.8F};
}

static void fall(void)
{
    for (size_t row = 0; row < moving.count; ++row) {
        motions[row].fall += 0.25F;
        positions[row].y += motions[row].fall;
    }
}

static void bounce(void)
{
    for (size_t row = 0; row < moving.count; ++row) {
        if (positions[row].y <= 0)
            continue;
        positions[row].y = 0;
        motions[row].fall *= -motions[row].bounce;
        /* In the viewport: how fast it leaves the ground. */
        orrery_draw_arrow(positions[row].x, 0, 0, positions[row].x, motions[row].fall * 5, 0, ORRERY_SYSTEM_COLOR);
        if (++bounces % 100 == 0)
            orrery_log("%d bounces", bounces);
    }
}

/* Given a number, it runs so many frames at once. Otherwise it runs for a minute. */
int main(int argc, char** argv)
{
    const long frames = argc > 1 ? strtol(argv[1], NULL, 10) : 3600;
    while (living.count < BALLS)
        spawn();
    attachOrrery();
    for (long frame = 0; frame < frames; ++frame) {
        orrery_system("fall");
        fall();
        orrery_system("bounce");
        bounce();
        orrery_end_frame();
        if (argc == 1)
            nanosleep(&(struct timespec){0, 16000000}, NULL);
    }
    printf("%d bounces in all\n", bounces);
    return 0;
}
