// A mirror is device memory that stands for a span of host addresses. Callers hold the lock.
#pragma once

#include "driver.h"
#include "range_set.h"

// The block that one or more mirrors lie in.
typedef struct {
    Block block;
    Range hull; // of the mirrors' spans
    size_t mirror_count;
    bool has_segments; // the block begins with the table that kernels translate pointers by
} Arena;

typedef struct {
    Range span;
    Arena *arena;
    uintptr_t origin;      // the host address that the block's start would have
    unsigned char *shadow; // room for the span's bytes as they last moved, or null
} Mirror;

// The lowest mirror that overlaps a range, or null.
INTERNAL Mirror *omp2cuda_first_mirror(Range within);
INTERNAL extern size_t omp2cuda_mirror_count;

// The body may remove the mirror.
#define EACH_MIRROR(mirror, within)                                                                \
    for (Range mirror##_rest = within; !is_empty(mirror##_rest); mirror##_rest.end = 0)            \
        for (Mirror * (mirror); ((mirror) = omp2cuda_first_mirror(mirror##_rest)) &&               \
                                (mirror##_rest.begin = (mirror)->span.end);)

static inline DeviceAddress address_in(const Mirror *mirror, uintptr_t pointer) {
    return (DeviceAddress){mirror->arena->block.handle, (long)(pointer - mirror->origin)};
}

static inline unsigned char *shadow_of(const Mirror *mirror, Range range) {
    return mirror->shadow + (range.begin - mirror->span.begin);
}

// No mirror may overlap the span.
INTERNAL bool omp2cuda_add_mirror(Range span);
INTERNAL void omp2cuda_remove_mirror(Mirror *mirror);
// Gives each run of "spans" a mirror, all in one new arena with segments. They take over from the
// mirrors that they overlap, which must lie wholly in them. On failure nothing has changed.
INTERNAL bool omp2cuda_gather_mirrors(const RangeSet *spans);
