// The rule by which OMP2CUDA_DEVICE=auto sends a launch to a GPU. The caller holds the lock.
#pragma once

#include "footprint.h"

// Less work than this takes a CPU about as long as a launch takes.
#define WORTHY_WORK 1e6

// Whether running on the host would fetch or drop a good part of what a launch touches.
INTERNAL bool omp2cuda_lies_on_device(const Footprint *footprint);

// If the GPU is not started yet, this also counts the launch towards the cost of starting it.
INTERNAL bool omp2cuda_suits_gpu(const omp2cuda_launch *launch, const omp2cuda_variant *variant,
                                 const Footprint *footprint);
