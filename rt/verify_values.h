// Walks memory by its type, and compares its numbers with a snapshot's.
#pragma once

#include "verify_snapshot.h"

enum { MAX_PLACE = 256, MAX_NUMBER = 48 };

// As text for the message. The snapshot holds the values of the path that was tried.
typedef struct {
    char place[MAX_PLACE];
    bool is_combined;
    char tried[MAX_NUMBER], original[MAX_NUMBER];
    char tolerance[2 * MAX_NUMBER];
} Difference;

// A member or subscript, after those that lead to it.
typedef struct Step {
    const struct Step *outer;
    const omp2cuda_shape *shape;
    uintptr_t address;
    long index; // if the outer one is an array
} Step;

typedef struct Walk {
    const Snapshot *snapshot;
    const omp2cuda_outputs *outputs;
    const omp2cuda_variable *variable;
    Range range;
    // The distances to the other threads' parts, with 0 among them; none if there are no parts.
    const long *parts;
    size_t part_count;
    // Whether nothing in these bytes needs a visit.
    bool (*skips)(const struct Walk *walk, const omp2cuda_shape *shape, Range bytes);
    // Called for each number and pointer. True ends the walk.
    bool (*visit)(const struct Walk *walk, const Step *step);
    void *context;
} Walk;

INTERNAL bool omp2cuda_walk(const Walk *walk);
// As C spells it. Long ones keep their end.
INTERNAL void omp2cuda_name_place(const Walk *walk, const Step *step, char place[MAX_PLACE]);
// Walks in search of a difference.
INTERNAL bool omp2cuda_compare_values(Walk walk, Difference *difference);

static inline size_t bytes_of(const omp2cuda_shape *shape) {
    return divide_up((size_t)(shape->bit_offset % 8 + shape->bits), 8);
}
