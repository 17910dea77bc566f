// The counts and times that OMP2CUDA_STATS asks for.
#pragma once

#include "process.h"

typedef struct {
    unsigned long kernel_launches, bytes_to_device, bytes_to_host;
} Totals;
INTERNAL extern Totals omp2cuda_totals;
INTERNAL extern bool omp2cuda_keeps_stats;

// Reads the setting, and returns omp2cuda_keeps_stats.
INTERNAL bool omp2cuda_start_stats(void);

// In nanoseconds.
INTERNAL unsigned long omp2cuda_now(void);
// The caller holds the lock, and the device has finished.
INTERNAL void omp2cuda_count_device_run(omp2cuda_site *site, Path path, unsigned long start);
// The run lasts until omp2cuda_loop_done. The caller does not hold the lock.
INTERNAL void omp2cuda_begin_host_run(omp2cuda_site *site, Path path);
