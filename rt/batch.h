// Moves many small ranges that lie close together, such as the rows of a table, as one copy. The
// host's bytes between them are neither read nor written. Callers hold the lock.
#pragma once

#include "mirrors.h"

typedef struct {
    Range range;
    // The bytes move from the mirror's shadow, or to it and, where they differ, to the host.
    bool uses_shadow;
} Transfer;

// Its array grows as needed. Setting the count to zero empties it.
typedef struct {
    const Mirror *mirror;
    Transfer *transfers; // in order of address
    size_t count, capacity;
} Batch;

INTERNAL bool omp2cuda_fits_batch(const Batch *batch, const Mirror *mirror, Range range);
INTERNAL void omp2cuda_add_to_batch(Batch *batch, const Mirror *mirror, Transfer transfer);

// "is_precious" says whether the device's bytes in a gap between two transfers must stay.
INTERNAL bool omp2cuda_upload_batch(const Batch *batch, bool (*is_precious)(Range gap));
INTERNAL void omp2cuda_download_batch(const Batch *batch);
