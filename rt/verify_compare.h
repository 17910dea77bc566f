// Decides by which variable's type and rule each saved byte is compared. Callers hold the lock.
#pragma once

#include "verify_values.h"

// The first difference between the snapshot and the program's memory, if there is one.
INTERNAL bool omp2cuda_find_difference(const Snapshot *snapshot, const omp2cuda_outputs *outputs,
                                       Difference *difference);
