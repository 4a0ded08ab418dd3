/* What Layouts.cpp loads while it runs, and its types in C. */

#include <stdbool.h>
#include <stdint.h>

typedef uint64_t c_id;
typedef c_id c_entity;

typedef struct {
    float x, y;
} Spot;

struct Aim {
    c_entity target;
    c_id kind;
    bool locked;
    enum { Near = -1, Far = 4 } range;
    char tail[];
};

typedef float Mass;

Spot spot;
struct Aim* aim;
Mass mass;
