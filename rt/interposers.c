// Stand in for "free" and "realloc" throughout the process, so that the heap's extents are known
// even where shared libraries may release the program's blocks. See wrappers.c for the flags.
#include "lifetimes.h"

#include <dlfcn.h>

void omp2cuda_free(void *block);
void *omp2cuda_realloc(void *block, size_t bytes);

typedef void (*Free)(void *block);
typedef void *(*Realloc)(void *block, size_t bytes);

static void *find_next(void **known, const char *name) {
    static _Thread_local volatile bool is_finding; // dlsym may itself free something
    void *function = __atomic_load_n(known, __ATOMIC_RELAXED);
    if (function || is_finding) return function;
    is_finding = true;
    function = dlsym(RTLD_NEXT, name);
    is_finding = false;
    __atomic_store_n(known, function, __ATOMIC_RELAXED);
    return function;
}

void omp2cuda_free(void *block) {
    static void *known;
    if (omp2cuda_has_device()) omp2cuda_note_foreign_release(block);
    Free next = (Free)find_next(&known, "free");
    if (next) next(block);
}

void *omp2cuda_realloc(void *block, size_t bytes) {
    static void *known;
    if (omp2cuda_has_device()) omp2cuda_note_foreign_release(block);
    Realloc next = (Realloc)find_next(&known, "realloc");
    return next ? next(block, bytes) : NULL;
}
