// Records ordered by address. Each begins with a Range that is not empty and overlaps no other.
#pragma once

#include "range_set.h"

typedef struct {
    void *root;
} RangeMap;

// The caller owns the records. Adding fails only if there is no memory.
INTERNAL bool omp2cuda_map_add(RangeMap *map, Range *record);
INTERNAL void omp2cuda_map_remove(RangeMap *map, const Range *record);
// The lowest record that overlaps a range, or null.
INTERNAL void *omp2cuda_map_first(const RangeMap *map, Range within);
