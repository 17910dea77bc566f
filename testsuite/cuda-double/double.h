// The parts of the CUDA double. Its caller makes one call at a time.
#pragma once

#include "testsuite/cuda-double/machine.h"

#include <stdbool.h>

typedef enum {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    NOT_INITIALIZED = 3,
    NO_DEVICE = 100,
    INVALID_IMAGE = 200,
    INVALID_CONTEXT = 201,
    NOT_FOUND = 500,
    ILLEGAL_ADDRESS = 700,
    LAUNCH_FAILED = 719,
    INJECTED = 999,
} Result;

// memory.c
Result open_memory(void);
size_t total_memory(void);
Result allocate_memory(uint64_t *address, size_t bytes);
Result free_memory(uint64_t address);
bool is_device_range(uint64_t address, size_t bytes);
void describe_memory(Machine *machine);

// module.c
Result load_module(void **module, const void *image);
Result find_kernel(const KernelEntry **kernel, void *module, const char *name);

// stream.c: nothing runs until the stream is drained, and its first error stays for good.
void queue_copy(void *to, const void *from, size_t bytes);
void queue_fill(void *to, int byte, size_t bytes);
void queue_kernel(const KernelEntry *kernel, Dimensions grid, Dimensions block, void **parameters);
Result drain_stream(void);
Result stream_error(void);

// threads.c
Result run_grid(const KernelEntry *kernel, Dimensions grid, Dimensions block, void **parameters);
