// Searches memory for pointers, and follows them. Callers hold the lock.
#pragma once

#include "allocations.h"

// Level N is what is reached through N loads, and level 0 the launch's own buffers.
enum { MAX_LEVEL = 7 };

typedef struct {
    int last_level;
    bool is_endless; // the last level also stands for all that follow
    unsigned written_levels;
} Depths;

// Memory that guards protect, or memory that may change without notice.
typedef struct {
    RangeSet levels[MAX_LEVEL + 1];
    RangeSet used, written; // of the levels from 1
} Found;

// It only grows, so it may hold more than the pointers now lead to.
typedef struct {
    Depths depths;
    Found guarded, transient;
    RangeSet unsent;    // the guarded memory that is new, or that the host has used
    RangeSet spans;     // what to mirror: all that was found, and the pointers' own values
    RangeSet constants; // the transient memory that is read-only and in no known object
    size_t pointers, max_pointers; // followed so far, and when to give up, unless that is 0
} Scan;

// Neighbours share a span, and so a segment.
static inline Range span_around(Range range) {
    return aligned_around(range, 64 << 10);
}

// Reads the words of a level's range. False if one points to memory that cannot go to a device.
INTERNAL bool omp2cuda_scan(Scan *scan, int level, Range range);
// Called before each launch's scans.
INTERNAL void omp2cuda_begin_scans(void);
INTERNAL void omp2cuda_clear_scan(Scan *scan);

static inline bool holds_pointers(const Scan *scan, int level) {
    return level < scan->depths.last_level ||
           (level == scan->depths.last_level && scan->depths.is_endless);
}

// A small object that has a name gets no guards, and another process can write a shared mapping.
static inline bool is_guarded(Object object) {
    return object.kind == OBJECT_HEAP || !is_transient(object);
}
