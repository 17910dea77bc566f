#include "device.h"

#include "host_memory.h"
#include "signals.h"
#include "stats.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_SUSPECTS = 16, MAX_SUSPECT_TEXT = 4096 };

Device omp2cuda_device;

// Regions queued since the device was last seen idle, oldest first. A fault is in one of them.
static const omp2cuda_site *suspects[MAX_SUSPECTS];
static size_t suspect_count;
static bool has_more_suspects;

// Runs before the driver's own exit handlers, which were registered earlier.
static void close_at_exit(void) {
    if (!omp2cuda_has_device() || !omp2cuda_lock()) return;
    omp2cuda_wait_for_device();
    omp2cuda_device.is_unusable = true;
    omp2cuda_unlock();
}

static bool try_driver(const Driver *driver) {
    sigset_t signals = omp2cuda_block_signals();
    omp2cuda_note_handlers();
    bool is_open = driver->open(&omp2cuda_device.facts);
    omp2cuda_excuse_new_handlers();
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    if (!is_open && device_is_named())
        omp2cuda_stop("OMP2CUDA_DEVICE is %s, but no such device could be started: %s",
                      omp2cuda_path_names[driver->path], omp2cuda_failure());
    if (!is_open || !(device_is_named() || omp2cuda_device.facts.is_gpu)) return false;
    __atomic_store_n(&omp2cuda_device.driver, driver, __ATOMIC_RELAXED);
    return atexit(close_at_exit) == 0;
}

bool omp2cuda_open_device(const omp2cuda_module *first_user) {
    if (omp2cuda_device.driver || omp2cuda_device.is_unusable) return !omp2cuda_device.is_unusable;
    bool tries_cuda =
        omp2cuda_settings.may_have_cuda && (device_is_named() || first_user->cuda_image);
    bool tries_opencl =
        omp2cuda_settings.may_have_opencl && (device_is_named() || first_user->opencl_source);
    bool is_open = (tries_cuda && try_driver(&omp2cuda_cuda_driver)) ||
                   (tries_opencl && try_driver(&omp2cuda_opencl_driver));
    omp2cuda_device.is_unusable = !is_open;
    return is_open;
}

const Kernel *omp2cuda_load_kernels(omp2cuda_module *module) {
    static char failed;
    if (module->state == &failed) {
        omp2cuda_fail("its kernels could not be loaded");
        return NULL;
    }
    if (module->state) return module->state;
    Kernel *kernels = omp2cuda_new((size_t)module->kernel_count, sizeof *kernels);
    if (omp2cuda_device.driver->load(module, kernels)) return module->state = kernels;
    free(kernels);
    module->state = &failed;
    return NULL;
}

static __attribute__((noreturn)) void stop_for_fault(void) {
    if (suspect_count == 0) omp2cuda_stop("the device failed: %s", omp2cuda_failure());
    static char list[MAX_SUSPECT_TEXT];
    size_t used = 0;
    for (size_t i = 0; i < suspect_count && used < sizeof list; i++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s:%d", i ? ", " : "",
                                 suspects[i]->file, suspects[i]->line);
    omp2cuda_stop("the device failed while running %s %s%s: %s",
                  suspect_count == 1 ? "the region at" : "one of the regions at", list,
                  has_more_suspects ? " or a later one" : "", omp2cuda_failure());
}

static void note_idle(void) {
    omp2cuda_device.is_busy = false;
    suspect_count = 0;
    has_more_suspects = false;
}

static void note_busy(const omp2cuda_site *site) {
    omp2cuda_device.is_busy = true;
    for (size_t i = 0; i < suspect_count; i++)
        if (suspects[i] == site) return;
    if (suspect_count < MAX_SUSPECTS)
        suspects[suspect_count++] = site;
    else
        has_more_suspects = true;
}

void omp2cuda_wait_for_device(void) {
    if (omp2cuda_device.is_busy && !omp2cuda_device.driver->finish()) stop_for_fault();
    note_idle();
}

bool omp2cuda_upload(DeviceAddress to, const void *from, size_t bytes) {
    omp2cuda_totals.bytes_to_device += bytes;
    return omp2cuda_device.driver->upload(to, from, bytes);
}

bool omp2cuda_copy_on_device(DeviceAddress to, DeviceAddress from, size_t bytes) {
    omp2cuda_device.is_busy = true;
    return omp2cuda_device.driver->copy(to, from, bytes);
}

bool omp2cuda_fill_on_device(DeviceAddress to, int byte, size_t bytes) {
    omp2cuda_device.is_busy = true;
    return omp2cuda_device.driver->fill(to, (unsigned char)byte, bytes);
}

void omp2cuda_download(void *to, DeviceAddress from, size_t bytes) {
    omp2cuda_totals.bytes_to_host += bytes;
    if (!omp2cuda_device.driver->download(to, from, bytes)) stop_for_fault();
    note_idle();
}

bool omp2cuda_queue_kernel(const omp2cuda_site *site, Kernel kernel, const Grid *grid,
                           const Argument *arguments, size_t count) {
    if (!omp2cuda_device.driver->launch(kernel, grid, arguments, count)) return false;
    omp2cuda_totals.kernel_launches++;
    note_busy(site);
    return true;
}
