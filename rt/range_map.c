#include "range_map.h"

#include <search.h>

// Ranges that overlap compare equal, so a search finds one of those that it touches.
static int compare_ranges(const void *left, const void *right) {
    const Range *a = left;
    const Range *b = right;
    return (b->end <= a->begin) - (a->end <= b->begin);
}

bool omp2cuda_map_add(RangeMap *map, Range *record) {
    return tsearch(record, &map->root, compare_ranges) != NULL;
}

void omp2cuda_map_remove(RangeMap *map, const Range *record) {
    tdelete(record, &map->root, compare_ranges);
}

void *omp2cuda_map_first(const RangeMap *map, Range within) {
    Range *first = NULL;
    while (!is_empty(within)) {
        Range **node = (Range **)tfind(&within, &map->root, compare_ranges);
        if (!node) break;
        first = *node;
        within.end = first->begin;
    }
    return first;
}
