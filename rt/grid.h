// Chooses the groups and threads that run a step.
#pragma once

#include "driver.h"

// Each group leaves "result_bytes" of partial result, which is zero if the step has none.
INTERNAL Grid omp2cuda_shape_grid(const DeviceFacts *device, Kernel kernel,
                                  const omp2cuda_step *step, size_t result_bytes);
// One group of one dimension, which combines the partial results.
INTERNAL Grid omp2cuda_shape_finish(const DeviceFacts *device, Kernel kernel);

static inline size_t volume(const size_t sizes[3]) {
    return sizes[0] * sizes[1] * sizes[2];
}
