// Where OMP2CUDA_VERIFY meets the rest of the runtime.
#pragma once

#include "base.h"
#include "omp2cuda_verify.h"

// Reads the settings, and says whether loops are verified.
INTERNAL bool omp2cuda_start_verifying(void);
// The original has run. It is compared if its launcher rewound another path.
INTERNAL void omp2cuda_leave_loop(void);

// Two numbers are equal if they differ by at most relative * the larger + absolute.
typedef struct {
    double relative, absolute;
} Tolerance;

// "terms" is the length of a sum that may have been reordered, or 0.
INTERNAL Tolerance omp2cuda_tolerance(size_t bytes, int loop_flags, double terms);
