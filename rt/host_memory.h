// Ways of reading and writing the host's memory beyond memcpy.
#pragma once

#include "range_set.h"

#include <signal.h>

INTERNAL bool omp2cuda_is_readable(Range range);

// The process's readable memory.
typedef struct {
    RangeSet read_only, writable;
} Mappings;
INTERNAL bool omp2cuda_list_mappings(Mappings *mappings);

INTERNAL void omp2cuda_copy_in_parallel(void *to, const void *from, size_t bytes);

// Makes "copy" equal to a range, and says whether it changed. The range may stick out of its object
// and other threads may be writing parts of it, so sanitizers are not shown the reads.
INTERNAL bool omp2cuda_refresh_copy(unsigned char *copy, Range range);
// Where "after" differs from "before", stores it in both "before" and the range.
INTERNAL void omp2cuda_store_changes(Range range, unsigned char *before,
                                     const unsigned char *after);

// Threads inherit this, so those that the runtime and drivers start take none of the program's
// signals. Returns the mask to restore.
INTERNAL sigset_t omp2cuda_block_signals(void);
