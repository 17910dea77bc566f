// Turns a launch's buffers into the bytes that must be on the device, using the allocation table.
#pragma once

#include "coherence.h"

typedef struct {
    Range span; // what to mirror: the whole objects, where they are known
    Range used; // the hull of the buffer's pieces
} Extent;

typedef struct Reach Reach;

// Its arrays grow as needed and are reused from launch to launch.
typedef struct {
    Extent *extents; // one for each buffer
    Piece *pieces;
    size_t piece_count, extent_capacity, piece_capacity;
    Reach *reach; // null until it is found
} Footprint;

// "has_owner" is false if others may use the bytes between those that the kernel writes, or if they
// may not be writable.
INTERNAL Piece omp2cuda_make_piece(Range range, int flags, bool is_transient, bool has_owner);
INTERNAL void omp2cuda_add_piece(Footprint *footprint, Piece piece);

// False if some buffer's memory cannot be found. The caller holds the lock.
INTERNAL bool omp2cuda_find_footprint(const omp2cuda_launch *launch, Footprint *footprint);
INTERNAL bool omp2cuda_is_disjoint(const omp2cuda_launch *launch, const Footprint *footprint);

// Makes a launch's buffers, and all that it might reach, current on the host.
INTERNAL void omp2cuda_fetch_buffers(const omp2cuda_launch *launch);
