// The process's device, above the driver's table: starting it, its kernels, and its faults.
// Callers hold the lock.
#pragma once

#include "driver.h"

typedef struct {
    const Driver *driver; // null until it is open
    DeviceFacts facts;
    bool is_unusable; // it did not start, or the process is ending
    bool is_placing;  // a launch may be reading the host's memory; needs no lock
    bool is_busy;     // kernels may be in flight
} Device;
INTERNAL extern Device omp2cuda_device;

// Starts, at most once, a device that the settings allow. Stops the program if a named one fails.
INTERNAL bool omp2cuda_open_device(const omp2cuda_module *first_user);
// The module's kernels, or null if they cannot be loaded. Loading is tried once.
INTERNAL const Kernel *omp2cuda_load_kernels(omp2cuda_module *module);

INTERNAL bool omp2cuda_upload(DeviceAddress to, const void *from, size_t bytes);
INTERNAL bool omp2cuda_copy_on_device(DeviceAddress to, DeviceAddress from, size_t bytes);
INTERNAL bool omp2cuda_fill_on_device(DeviceAddress to, int byte, size_t bytes);
INTERNAL bool omp2cuda_queue_kernel(const omp2cuda_site *site, Kernel kernel, const Grid *grid,
                                    const Argument *arguments, size_t count);
// These stop the program if they fail, since the device may hold the only copy of some data.
INTERNAL void omp2cuda_download(void *to, DeviceAddress from, size_t bytes);
INTERNAL void omp2cuda_wait_for_device(void);
