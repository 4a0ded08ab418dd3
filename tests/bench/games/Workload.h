/* The game of the probe's benchmark, in one engine or another. It has two worlds that do the same, of which only the
 * first has the probe, so that their frames are timed side by side. It is C99, and valid C++. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    WORKLOAD_ENTITIES = 10000,
    WORKLOAD_TYPES = 30, /* Each is four floats. */
    WORKLOAD_TYPES_EACH = 8,
    WORKLOAD_ARCHETYPES = 100,
    WORKLOAD_SYSTEMS = 50,
    WORKLOAD_RESPAWNS = 100, /* In each frame, by one more system. */
    WORKLOAD_FRAMES = 150
};

static inline uint32_t workload_random(uint32_t* state)
{
    *state = (*state * 1664525U) + 1013904223U;
    return *state >> 8U;
}

/* A bit for each of its types. */
static inline uint32_t workload_archetype(uint32_t number)
{
    uint32_t state = (number + 1) * 2654435761U;
    uint32_t types = 0;
    while (__builtin_popcount(types) < WORKLOAD_TYPES_EACH)
        types |= 1U << (workload_random(&state) % WORKLOAD_TYPES);
    return types;
}

/* A system adds the four floats of the type that it reads to those of the type that it writes, times a thousandth. */
#define WORKLOAD_WRITES(system) ((system) % WORKLOAD_TYPES)
#define WORKLOAD_READS(system) (((system) + 1 + ((system) / WORKLOAD_TYPES)) % WORKLOAD_TYPES)

static inline int workload_is_less(const void* left, const void* right)
{
    return (*(const double*)left > *(const double*)right) - (*(const double*)left < *(const double*)right);
}

/* Runs both worlds in turn, at the pace of a game, and prints the median milliseconds of a frame of each.
 * `digest` sums up a world's values. Returns the program's status. */
static inline int workload_run(void (*frame)(int is_recorded), double (*digest)(int is_recorded))
{
    static double times[2][WORKLOAD_FRAMES];
    const struct timespec rest = {0, 16000000};
    for (int turn = 0; turn < 2 * WORKLOAD_FRAMES; ++turn) {
        struct timespec start;
        struct timespec end;
        nanosleep(&rest, NULL);
        clock_gettime(CLOCK_MONOTONIC, &start);
        frame(turn % 2);
        clock_gettime(CLOCK_MONOTONIC, &end);
        times[turn % 2][turn / 2] =
            ((double)(end.tv_sec - start.tv_sec) * 1e3) + ((double)(end.tv_nsec - start.tv_nsec) / 1e6);
    }
    qsort(times[0], WORKLOAD_FRAMES, sizeof(double), workload_is_less);
    qsort(times[1], WORKLOAD_FRAMES, sizeof(double), workload_is_less);
    printf("workload %f %f\n", times[0][WORKLOAD_FRAMES / 2], times[1][WORKLOAD_FRAMES / 2]);
    return digest(0) == digest(1) ? 0 : 1;
}
