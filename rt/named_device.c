// Stops a program at its start if OMP2CUDA_DEVICE names a device that is absent, whether or not a
// loop would ever ask for it. It is for executables; -Wl,-u,omp2cuda_checks_device pulls it from an
// archive.
#include "device.h"
#include "process.h"

#include <stddef.h>

INTERNAL const char omp2cuda_checks_device = 1;

__attribute__((constructor)) static void open_named_device(void) {
    ensure_started();
    if (!device_is_named() || !omp2cuda_lock()) return;
    omp2cuda_open_device(NULL);
    omp2cuda_unlock();
}
