#include "allocations.h"

#include "range_map.h"
#include "small_blocks.h"

#include <stdlib.h>

enum { TALLY_BITS = 18 };
// No allocator fits a block into a smaller gap between two others.
enum { MIN_HEAP_GAP = 40, BLOCK_HEADER = 16 };

static RangeMap objects; // but for small heap blocks
// How many objects begin at addresses with each hash.
static unsigned tallies[1 << TALLY_BITS];

unsigned long omp2cuda_removals;

static RangeSet overhangs;
static RangeSet astray; // the overhangs of objects that are not in the table
static size_t longest_overhang;

static unsigned *tally_of(uintptr_t address) {
    return &tallies[scrambled(address) >> (64 - TALLY_BITS)];
}

bool omp2cuda_may_begin_object(uintptr_t address) {
    return __atomic_load_n(tally_of(address), __ATOMIC_RELAXED) > 0;
}

Object omp2cuda_first_object(Range within) {
    const Object *record = omp2cuda_map_first(&objects, within);
    if (record) within.end = record->range.begin;
    Range block = omp2cuda_first_small_block(within);
    return record && is_empty(block) ? *record : (Object){.range = block, .kind = OBJECT_HEAP};
}

void omp2cuda_remove_object(Object object) {
    if (!is_empty(remove_small_block(object.range.begin))) return;
    Object *record = omp2cuda_map_first(&objects, object.range);
    if (!record) return; // another thread has just freed the small block
    if (record->kind == OBJECT_HEAP && begins_large_block(record->range.begin))
        __atomic_store_n(slot_for(record->range.begin), 0, __ATOMIC_RELAXED);
    __atomic_fetch_add(&omp2cuda_removals, 1, __ATOMIC_RELAXED);
    __atomic_fetch_sub(tally_of(record->range.begin), 1, __ATOMIC_RELAXED);
    omp2cuda_map_remove(&objects, &record->range);
    free(record);
}

void omp2cuda_add_object(Object object) {
    if (is_empty(object.range)) return;
    for (Object *old; (old = omp2cuda_map_first(&objects, object.range));)
        omp2cuda_remove_object(*old);
    Object *record = malloc(sizeof *record);
    if (!record) return;
    *record = object;
    if (omp2cuda_map_add(&objects, &record->range))
        __atomic_fetch_add(tally_of(object.range.begin), 1, __ATOMIC_RELAXED);
    else
        free(record);
}

void omp2cuda_add_overhang(Range overhang) {
    omp2cuda_set_add(&overhangs, overhang);
    if (!is_found(object_at(overhang.end))) omp2cuda_set_add(&astray, overhang);
    longest_overhang = larger(longest_overhang, size_of(overhang));
}

bool omp2cuda_meets_overhang(Range range) {
    return set_meets(&overhangs, range);
}

// Heap blocks begin too far apart for an unreported step back to lead from one to another's start.
Range omp2cuda_targets_of(uintptr_t pointer) {
    Range targets = widened(range_at(pointer, 0), 1);
    Range overhang = omp2cuda_run_around(&overhangs, pointer);
    Object home = object_at(pointer);
    if (home.range.begin == pointer && object_at(pointer - 1).has_no_end_pointer) targets.begin++;
    if (!is_empty(overhang))
        targets.end = smaller(overhang.end, pointer + longest_overhang) + 1;
    else if (is_heap_block(home) && home.range.begin == pointer)
        return targets;
    return hull(targets, range_at(pointer, POINTER_SLACK + 1));
}

bool omp2cuda_is_astray(uintptr_t pointer) {
    return set_meets(&astray, range_at(pointer, 1));
}

static bool is_between_blocks(uintptr_t pointer) {
    Object above = omp2cuda_first_object(range_at(pointer, MIN_HEAP_GAP));
    if (!is_heap_block(above)) return is_heap_block(object_at(pointer - 1));
    return above.range.begin - pointer <= BLOCK_HEADER ||
           is_heap_block(object_at(above.range.begin - MIN_HEAP_GAP));
}

bool omp2cuda_may_be_unknown(uintptr_t pointer) {
    return omp2cuda_is_astray(pointer) ||
           !(is_found(object_at(pointer)) || is_between_blocks(pointer));
}

Range omp2cuda_first_unknown(Range within) {
    EACH_OBJECT(next, within) {
        if (next.range.begin > within.begin) return (Range){within.begin, next.range.begin};
        within.begin = next.range.end;
    }
    return within;
}

// Looks twice as far down each time, so as to pass few objects.
Range omp2cuda_unknown_around(uintptr_t address, Range within) {
    Range gap = omp2cuda_first_unknown((Range){address, within.end});
    for (size_t distance = POINTER_SLACK; gap.begin > within.begin; distance *= 2) {
        Range below = {larger(within.begin, gap.begin - smaller(gap.begin, distance)), gap.begin};
        gap.begin = below.begin;
        EACH_OBJECT(object, below) gap.begin = object.range.end;
        if (gap.begin != below.begin) break;
    }
    return gap;
}
