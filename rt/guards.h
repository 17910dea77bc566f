// Guards that only the runtime uses. The caller does not hold the lock.
#pragma once

#include "range_set.h"

// The bytes are dying, so the device's copy is dropped without being fetched.
INTERNAL void omp2cuda_drop_range(Range range);
