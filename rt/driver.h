// The narrow table that CUDA and OpenCL each fill in. Work runs in the order that it is queued.
// Any thread may call, one at a time. A call that fails says why through omp2cuda_fail.
#pragma once

#include "process.h"

// Device memory, aligned to this many bytes.
enum { BLOCK_ALIGNMENT = 256 };
typedef struct {
    void *handle;
    size_t bytes;
} Block;

// A place in a block, or at some distance outside it.
typedef struct {
    void *handle;
    long offset;
} DeviceAddress;

typedef struct {
    void *handle;
    size_t max_group;
} Kernel;

typedef struct {
    enum { ARGUMENT_VALUE, ARGUMENT_BUFFER, ARGUMENT_BLOCK } kind;
    DeviceAddress address; // the offset of a block is zero
    omp2cuda_value value;
} Argument;

typedef struct {
    size_t groups[3], threads[3];
} Grid;

typedef struct {
    bool is_gpu;
    size_t units;     // multiprocessors or cores
    size_t min_group; // the fewest threads that kernels allow in a group
    size_t memory;
} DeviceFacts;

typedef struct {
    Path path;
    bool (*open)(DeviceFacts *facts);
    bool (*load)(const omp2cuda_module *module, Kernel *kernels);
    bool (*allocate)(Block *block);
    bool (*release)(Block block);
    // The host's bytes are free for other use when these two return.
    bool (*upload)(DeviceAddress to, const void *from, size_t bytes);
    bool (*download)(void *to, DeviceAddress from, size_t bytes);
    bool (*copy)(DeviceAddress to, DeviceAddress from, size_t bytes); // which must not overlap
    bool (*fill)(DeviceAddress to, unsigned char byte, size_t bytes);
    bool (*launch)(Kernel kernel, const Grid *grid, const Argument *arguments, size_t count);
    bool (*finish)(void);
} Driver;

INTERNAL extern const Driver omp2cuda_cuda_driver, omp2cuda_opencl_driver;

// Keeps the reason for the latest failure, and returns false.
INTERNAL __attribute__((format(printf, 1, 2))) bool omp2cuda_fail(const char *format, ...);
INTERNAL const char *omp2cuda_failure(void);

typedef struct {
    const char *name;
    void *pointer; // to the function pointer that receives it
} Symbol;
INTERNAL bool omp2cuda_load_library(const char *name, const Symbol *symbols, size_t count);

// For lists of a driver's functions, as X(type, name, parameters), that fill a struct named "api".
#define API_FIELD(type, name, parameters)                                                          \
    type(*name) parameters; // NOLINT(bugprone-macro-parentheses)
#define API_SYMBOL(type, name, parameters) {#name, (void *)&api.name},
