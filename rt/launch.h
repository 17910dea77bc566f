// Runs one variant of a launch on the open device. The caller holds the lock.
#pragma once

#include "footprint.h"

static inline bool is_skipped(const omp2cuda_step *step) {
    return step->extent[0] <= 0 || step->extent[1] <= 0 || step->extent[2] <= 0;
}

// False if it could not start, and then no step has run.
INTERNAL bool omp2cuda_run_on_device(const omp2cuda_launch *launch, const omp2cuda_variant *variant,
                                     const Kernel *kernels, Footprint *footprint);
