#include "driver.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static char failure[2048];

bool omp2cuda_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure, sizeof failure, format, arguments);
    va_end(arguments);
    return false;
}

const char *omp2cuda_failure(void) {
    return failure;
}

bool omp2cuda_load_library(const char *name, const Symbol *symbols, size_t count) {
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library) return omp2cuda_fail("%s", dlerror());
    for (size_t i = 0; i < count; i++) {
        void *function = dlsym(library, symbols[i].name);
        if (!function) return omp2cuda_fail("%s has no %s", name, symbols[i].name);
        memcpy(symbols[i].pointer, (const void *)&function, sizeof function);
    }
    return true;
}
