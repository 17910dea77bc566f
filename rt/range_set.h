// Sets of host addresses, kept as sorted ranges that do not touch.
#pragma once

#include "base.h"

// From begin up to, but without, end. It is empty unless begin < end.
typedef struct {
    uintptr_t begin, end;
} Range;

#define EVERYWHERE ((Range){0, UINTPTR_MAX})

static inline bool is_empty(Range range) {
    return range.begin >= range.end;
}

static inline size_t size_of(Range range) {
    return is_empty(range) ? 0 : range.end - range.begin;
}

// Ends at the top of the address space rather than wrap around.
static inline Range range_at(uintptr_t begin, size_t bytes) {
    return (Range){begin, begin + smaller(bytes, UINTPTR_MAX - begin)};
}

static inline Range intersection(Range a, Range b) {
    return (Range){larger(a.begin, b.begin), smaller(a.end, b.end)};
}

static inline Range hull(Range a, Range b) {
    if (is_empty(a) || is_empty(b)) return is_empty(a) ? b : a;
    return (Range){smaller(a.begin, b.begin), larger(a.end, b.end)};
}

static inline bool overlaps(Range a, Range b) {
    return !is_empty(intersection(a, b));
}

static inline bool contains(Range outer, Range inner) {
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

static inline Range after(Range part, Range whole) {
    return (Range){part.end, whole.end};
}

static inline Range widened(Range range, size_t bytes) {
    return (Range){range.begin - smaller(range.begin, bytes), range_at(range.end, bytes).end};
}

// The unit is a power of two.
static inline Range aligned_around(Range range, size_t unit) {
    return (Range){range.begin - range.begin % unit, range_at(range.end, -range.end % unit).end};
}

typedef struct RangeChunk RangeChunk;
typedef struct {
    RangeChunk **chunks;
    size_t chunk_count, chunk_capacity;
    size_t bytes;
} RangeSet;

INTERNAL void omp2cuda_set_clear(RangeSet *set);
INTERNAL void omp2cuda_set_add(RangeSet *set, Range range);
INTERNAL void omp2cuda_set_remove(RangeSet *set, Range range);
// The lowest run of "within" that is in the set, or that is not. It is empty if there is none.
INTERNAL Range omp2cuda_first_in(const RangeSet *set, Range within);
INTERNAL Range omp2cuda_first_out(const RangeSet *set, Range within);
// The widest range around an address that is out of the set, which the address must be too.
INTERNAL Range omp2cuda_gap_around(const RangeSet *set, uintptr_t address);
// The set's range that holds an address. It is empty if there is none.
INTERNAL Range omp2cuda_run_around(const RangeSet *set, uintptr_t address);

static inline bool set_meets(const RangeSet *set, Range range) {
    return !is_empty(omp2cuda_first_in(set, range));
}

static inline bool set_covers(const RangeSet *set, Range range) {
    return is_empty(omp2cuda_first_out(set, range));
}

// Visits the runs that omp2cuda_first_in or omp2cuda_first_out finds. The body may change the set.
#define EACH_RUN(run, first, set, within)                                                          \
    for (Range run = first(set, within); !is_empty(run); (run) = first(set, after(run, within)))
