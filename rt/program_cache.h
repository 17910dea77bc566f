// Built OpenCL programs, kept between runs in a folder that only the user can reach. A cache that
// is missing, damaged or not writable only costs a build.
#pragma once

#include "base.h"

// Null if there is none; otherwise the caller frees it.
INTERNAL unsigned char *omp2cuda_read_cached(const char *key, size_t *size);
INTERNAL void omp2cuda_write_cached(const char *key, const unsigned char *binary, size_t size);
