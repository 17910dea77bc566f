// A copy of all that one run of a loop may write. Callers hold the lock.
#pragma once

#include "omp2cuda_verify.h"
#include "scan.h"

// A stretch of memory that belongs to a variable.
typedef struct {
    omp2cuda_variable variable;
    int number; // of the variable, which the threads of a team agree on
    Range range;
    bool is_written;
    bool is_neighbour; // another object, which the pointer may be meant for
} View;

typedef struct {
    Range range;
    unsigned char *bytes;
} Copy;

typedef struct {
    View *views;
    size_t view_count, view_capacity;
    RangeSet written;
    Scan scan;
    Copy *copies; // one for each run of "written", in order
    size_t copy_count, copy_capacity;
} Snapshot;

// Adds what one thread may write. Returns why that cannot be rewound, or null.
INTERNAL const char *omp2cuda_add_views(Snapshot *snapshot, const omp2cuda_launch *launch,
                                        const omp2cuda_outputs *outputs, bool has_company);
// False if there is no memory for it.
INTERNAL bool omp2cuda_take_snapshot(Snapshot *snapshot);
// Exchanges the copies with the program's memory.
INTERNAL void omp2cuda_swap_snapshot(Snapshot *snapshot);
// The copy of a range, or null unless all of it is saved.
INTERNAL const unsigned char *omp2cuda_saved_bytes(const Snapshot *snapshot, Range range);
INTERNAL void omp2cuda_clear_snapshot(Snapshot *snapshot);
