#include "allocations.h"

#include "range_map.h"

#include <stdlib.h>

static RangeMap objects;

Object *omp2cuda_first_object(Range within) {
    return omp2cuda_map_first(&objects, within);
}

void omp2cuda_remove_object(Object *object) {
    omp2cuda_map_remove(&objects, &object->range);
    free(object);
}

void omp2cuda_add_object(Object object) {
    if (is_empty(object.range)) return;
    for (Object *old; (old = omp2cuda_first_object(object.range));) omp2cuda_remove_object(old);
    Object *record = malloc(sizeof *record);
    if (!record) return;
    *record = object;
    if (!omp2cuda_map_add(&objects, &record->range)) free(record);
}

Range omp2cuda_first_unknown(Range within) {
    for (const Object *next; (next = omp2cuda_first_object(within));) {
        if (next->range.begin > within.begin) return (Range){within.begin, next->range.begin};
        within.begin = next->range.end;
    }
    return within;
}
