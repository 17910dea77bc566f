// What a compiled module and the double's driver share.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { GRANULE = 256, WARP_SIZE = 32, MAX_BLOCK_THREADS = 256 };

typedef struct {
    unsigned x, y, z;
} Dimensions;

// Each module has one, which the driver fills in.
typedef struct {
    Dimensions thread, block, block_size, grid_size;
    uintptr_t memory, memory_bytes;
    const unsigned char *is_allocated; // for each granule of memory
    uintptr_t stacks, stack_bytes;
    void (*barrier)(void);
    uint64_t (*shuffle_down)(unsigned mask, uint64_t value, unsigned distance);
    void (*fault)(void); // does not return
} Machine;

// Each kernel has one, named "cuda_double_kernel_" and the kernel's name.
typedef struct {
    void (*run_thread)(void **parameters);
    const size_t *parameter_sizes; // ends with 0
    Machine *machine;
} KernelEntry;
