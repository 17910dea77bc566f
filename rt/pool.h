// Device memory, kept for reuse because drivers allocate slowly. Callers hold the lock.
#pragma once

#include "driver.h"

// The block may be larger than was asked for.
INTERNAL bool omp2cuda_take_block(size_t bytes, Block *block);
// Queued work may still use the block, since its next user is queued after that.
INTERNAL void omp2cuda_return_block(Block block);
