// What concerns the whole process: its settings, the runtime's one lock, and its end.
#pragma once

#include "base.h"

typedef enum { PATH_CUDA, PATH_OPENCL, PATH_CPU, PATH_ORIGINAL, PATH_AUTO } Path;
INTERNAL extern const char *const omp2cuda_path_names[PATH_AUTO + 1];

typedef struct {
    bool is_read;
    Path device;
    bool may_have_cuda, may_have_opencl;
} Settings;
INTERNAL extern Settings omp2cuda_settings;

// Reads the settings, once.
void omp2cuda_start(void);

static inline void ensure_started(void) {
    if (!__atomic_load_n(&omp2cuda_settings.is_read, __ATOMIC_ACQUIRE)) omp2cuda_start();
}

static inline bool device_is_named(void) {
    return omp2cuda_settings.device < PATH_CPU;
}

// The lock covers all of the runtime's shared state, and keeps the caller's errno. It returns false
// if this thread has it already: the call then comes from the runtime's own use of a wrapped
// function, or from a signal handler, and is ignored.
INTERNAL bool omp2cuda_lock(void);
INTERNAL void omp2cuda_unlock(void);
INTERNAL extern _Thread_local volatile bool omp2cuda_has_lock;

// Whether code that the wrappers do not see may free memory.
INTERNAL bool omp2cuda_may_miss_releases(void);
// Whether every release of a heap block is seen all the same. True until the runtime has started.
INTERNAL extern bool omp2cuda_knows_heap;
// Whether anything but one thread and its OpenMP teams may use memory. Once true, it stays so.
INTERNAL bool omp2cuda_may_have_threads(void);
// The same, but for what foreign code may do unseen.
INTERNAL bool omp2cuda_has_seen_threads(void);
INTERNAL void omp2cuda_assume_foreign_code(void);
INTERNAL void omp2cuda_assume_threads(void);

INTERNAL __attribute__((noreturn, format(printf, 1, 2))) void omp2cuda_stop(const char *format,
                                                                            ...);

// For the runtime's own small records. These stop the program if there is no memory.
INTERNAL void *omp2cuda_new(size_t count, size_t size);
INTERNAL void *omp2cuda_make_room(void *array, size_t *capacity, size_t count, size_t size);
