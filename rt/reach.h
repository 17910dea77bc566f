// What kernels can reach by loading pointers. Any aligned word that could be a pointer is taken to
// be one. What is found is kept, and only words that the host has used since are read again.
// Callers hold the lock.
#pragma once

#include "footprint.h"
#include "scan.h"

INTERNAL Depths omp2cuda_reach_depths(const omp2cuda_launch *launch);
// Sets the footprint's reach, or returns false if the memory cannot be found.
INTERNAL bool omp2cuda_find_reach(const omp2cuda_launch *launch, Footprint *footprint);
// Whether it overlaps a buffer's range, and one of the two is written.
INTERNAL bool omp2cuda_reach_conflicts(const Reach *reach, Range range, int flags);
// Gives it and the launch's buffers one arena. Null if there is no room.
INTERNAL const Arena *omp2cuda_reserve_reach(const omp2cuda_launch *launch,
                                             const Footprint *footprint);
// Adds the pieces that have to be sent or settled. Reserving memory can make them more.
INTERNAL void omp2cuda_add_reach_pieces(Footprint *footprint);
// The launch's kernels are queued, and its pieces are about to be settled.
INTERNAL void omp2cuda_confirm_reach(Reach *reach);
// These bytes have come home for the host to use, and for OMP2CUDA_WRITE have left the device.
INTERNAL void omp2cuda_disturb_reaches(Range range, int use);
