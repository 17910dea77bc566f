#include "allocations.h"

#include "range_map.h"

#include <stdlib.h>

enum { TALLY_BITS = 18 };

static RangeMap objects;
// How many objects begin at addresses with each hash.
static unsigned tallies[1 << TALLY_BITS];

static unsigned *tally_of(uintptr_t address) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    return &tallies[address * golden_ratio >> (64 - TALLY_BITS)];
}

bool omp2cuda_may_begin_object(uintptr_t address) {
    return __atomic_load_n(tally_of(address), __ATOMIC_RELAXED) > 0;
}

Object *omp2cuda_first_object(Range within) {
    return omp2cuda_map_first(&objects, within);
}

void omp2cuda_remove_object(Object *object) {
    __atomic_fetch_sub(tally_of(object->range.begin), 1, __ATOMIC_RELAXED);
    omp2cuda_map_remove(&objects, &object->range);
    free(object);
}

void omp2cuda_add_object(Object object) {
    if (is_empty(object.range)) return;
    for (Object *old; (old = omp2cuda_first_object(object.range));) omp2cuda_remove_object(old);
    Object *record = malloc(sizeof *record);
    if (!record) return;
    *record = object;
    if (omp2cuda_map_add(&objects, &record->range))
        __atomic_fetch_add(tally_of(object.range.begin), 1, __ATOMIC_RELAXED);
    else
        free(record);
}

Range omp2cuda_first_unknown(Range within) {
    for (const Object *next; (next = omp2cuda_first_object(within));) {
        if (next->range.begin > within.begin) return (Range){within.begin, next->range.begin};
        within.begin = next->range.end;
    }
    return within;
}
