#include "range_set.h"

#include "process.h"

#include <string.h>

static size_t first_ending_after(const RangeSet *set, uintptr_t address) {
    size_t low = 0;
    size_t high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (set->ranges[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// Puts "count" ranges in place of those from "first" up to "last".
static void replace(RangeSet *set, size_t first, size_t last, const Range *ranges, size_t count) {
    size_t tail = set->count - last;
    set->count = first + count + tail;
    set->ranges = omp2cuda_make_room(set->ranges, &set->capacity, set->count, sizeof(Range));
    memmove(set->ranges + first + count, set->ranges + last, tail * sizeof(Range));
    memcpy(set->ranges + first, ranges, count * sizeof(Range));
}

void omp2cuda_set_add(RangeSet *set, Range range) {
    if (is_empty(range)) return;
    size_t first = range.begin ? first_ending_after(set, range.begin - 1) : 0;
    size_t last = first;
    while (last < set->count && set->ranges[last].begin <= range.end)
        range = hull(range, set->ranges[last++]);
    replace(set, first, last, &range, 1);
}

void omp2cuda_set_remove(RangeSet *set, Range range) {
    if (is_empty(range)) return;
    size_t first = first_ending_after(set, range.begin);
    size_t last = first;
    while (last < set->count && set->ranges[last].begin < range.end) last++;
    if (first == last) return;

    Range below = {set->ranges[first].begin, range.begin};
    Range above = after(range, set->ranges[last - 1]);
    Range kept[2];
    size_t count = 0;
    if (!is_empty(below)) kept[count++] = below;
    if (!is_empty(above)) kept[count++] = above;
    replace(set, first, last, kept, count);
}

Range omp2cuda_first_in(const RangeSet *set, Range within) {
    size_t index = first_ending_after(set, within.begin);
    return index < set->count ? intersection(set->ranges[index], within) : (Range){0, 0};
}

Range omp2cuda_first_out(const RangeSet *set, Range within) {
    size_t index = first_ending_after(set, within.begin);
    if (index < set->count && set->ranges[index].begin <= within.begin)
        within.begin = set->ranges[index++].end;
    if (index < set->count) within.end = smaller(within.end, set->ranges[index].begin);
    return within;
}

Range omp2cuda_gap_around(const RangeSet *set, uintptr_t address) {
    size_t index = first_ending_after(set, address);
    return (Range){index > 0 ? set->ranges[index - 1].end : 0,
                   index < set->count ? set->ranges[index].begin : UINTPTR_MAX};
}
