// A module's image is the shared object that the double's nvcc made.
#include "testsuite/cuda-double/double.h"

#include <dlfcn.h>
#include <elf.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

Result load_module(void **module, const void *image) {
    if (strncmp(image, ELFMAG, SELFMAG) != 0) return INVALID_IMAGE;
    Elf64_Ehdr header;
    memcpy(&header, image, sizeof header);
    size_t bytes = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;

    // The file stays open, since dlopen takes a name that it has seen for the same library.
    int file = memfd_create("cuda-double", MFD_CLOEXEC);
    if (file < 0 || write(file, image, bytes) != (ssize_t)bytes) return OUT_OF_MEMORY;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), file); // "self" would hang gdb
    *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return *module ? SUCCESS : INVALID_IMAGE;
}

Result find_kernel(const KernelEntry **kernel, void *module, const char *name) {
    char symbol[PATH_MAX];
    snprintf(symbol, sizeof symbol, "cuda_double_kernel_%s", name);
    *kernel = dlsym(module, symbol);
    return *kernel ? SUCCESS : NOT_FOUND;
}
