// A test double of libcuda.so.1: the driver calls that the runtime makes, on one small GPU.
//
// CUDA_DOUBLE_FAIL=N fails the Nth call, and CUDA_DOUBLE_FAIL=NAME every call of that function.
// CUDA_VISIBLE_DEVICES=-1 hides the GPU.
#include "testsuite/cuda-double/double.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define API __attribute__((visibility("default"))) Result

enum { MULTIPROCESSOR_COUNT = 16, MAX_THREADS_PER_BLOCK = 0 }; // attributes
enum { MULTIPROCESSORS = 2, MAX_BLOCK_DEPTH = 64, MAX_GRID_ROWS = 65535 };

static pid_t initialised_by;
static char the_context, the_stream;
// LeakSanitizer can crash on the default model in a library that is loaded late.
static _Thread_local void *current_context __attribute__((tls_model("initial-exec")));

static bool is_injected(const char *name) {
    static long calls;
    const char *setting = getenv("CUDA_DOUBLE_FAIL");
    if (!setting || (++calls != atol(setting) && strcmp(name, setting) != 0)) return false;
    fprintf(stderr, "cuda-double: failing call %ld, %s\n", calls, name);
    return true;
}

static Result check_driver(const char *name) {
    if (is_injected(name)) return INJECTED;
    return initialised_by == getpid() ? SUCCESS : NOT_INITIALIZED;
}

static Result check_context(const char *name) {
    Result result = check_driver(name);
    if (result) return result;
    return current_context == &the_context ? stream_error() : INVALID_CONTEXT;
}

#define BEGIN(check, is_valid)                                                                     \
    do {                                                                                           \
        Result failure = check(__func__);                                                          \
        if (failure) return failure;                                                               \
        if (!(is_valid)) return INVALID_VALUE;                                                     \
    } while (0)

API cuInit(unsigned flags) {
    if (is_injected(__func__)) return INJECTED;
    if (flags) return INVALID_VALUE;
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (visible && strcmp(visible, "-1") == 0) return NO_DEVICE;
    if (initialised_by) return initialised_by == getpid() ? SUCCESS : NOT_INITIALIZED;
    initialised_by = getpid();
    return open_memory();
}

API cuGetErrorString(Result error, const char **text) {
    switch (error) {
    case OUT_OF_MEMORY: *text = "out of memory"; break;
    case NO_DEVICE: *text = "no device"; break;
    case INVALID_IMAGE: *text = "the image was not built by the double's nvcc"; break;
    case ILLEGAL_ADDRESS: *text = "illegal memory access"; break;
    case LAUNCH_FAILED: *text = "a warp diverged at a shuffle"; break;
    case INJECTED: *text = "injected failure"; break;
    default: *text = "misuse of the driver";
    }
    return SUCCESS;
}

API cuDeviceGet(int *device, int ordinal) {
    BEGIN(check_driver, ordinal == 0);
    *device = 0;
    return SUCCESS;
}

API cuDeviceGetAttribute(int *value, int attribute, int device) {
    BEGIN(check_driver, attribute == MULTIPROCESSOR_COUNT && device == 0);
    *value = MULTIPROCESSORS;
    return SUCCESS;
}

API cuDeviceTotalMem_v2(size_t *bytes, int device) {
    BEGIN(check_driver, device == 0);
    *bytes = total_memory();
    return SUCCESS;
}

API cuDevicePrimaryCtxRetain(void **context, int device) {
    BEGIN(check_driver, device == 0);
    *context = &the_context;
    return SUCCESS;
}

API cuCtxSetCurrent(void *context) {
    BEGIN(check_driver, context == &the_context);
    current_context = context;
    return SUCCESS;
}

API cuStreamCreate(void **stream, unsigned flags) {
    BEGIN(check_context, flags <= 1);
    *stream = &the_stream;
    return SUCCESS;
}

API cuStreamSynchronize(void *stream) {
    BEGIN(check_context, stream == &the_stream);
    return drain_stream();
}

API cuModuleLoadData(void **module, const void *image) {
    BEGIN(check_context, image);
    return load_module(module, image);
}

API cuModuleGetFunction(const KernelEntry **function, void *module, const char *name) {
    BEGIN(check_context, module);
    return find_kernel(function, module, name);
}

API cuFuncGetAttribute(int *value, int attribute, const KernelEntry *function) {
    BEGIN(check_context, attribute == MAX_THREADS_PER_BLOCK && function);
    *value = MAX_BLOCK_THREADS;
    return SUCCESS;
}

API cuMemAlloc_v2(uint64_t *address, size_t bytes) {
    BEGIN(check_context, address);
    return allocate_memory(address, bytes);
}

// Queued work that still uses the block will fault.
API cuMemFree_v2(uint64_t address) {
    BEGIN(check_context, address);
    return free_memory(address);
}

API cuMemAllocHost_v2(void **memory, size_t bytes) {
    BEGIN(check_context, bytes);
    *memory = malloc(bytes);
    return *memory ? SUCCESS : OUT_OF_MEMORY;
}

API cuMemcpyHtoDAsync_v2(uint64_t to, const void *from, size_t bytes, void *stream) {
    BEGIN(check_context, stream == &the_stream && is_device_range(to, bytes));
    queue_copy((void *)to, from, bytes);
    return SUCCESS;
}

API cuMemcpyDtoHAsync_v2(void *to, uint64_t from, size_t bytes, void *stream) {
    BEGIN(check_context, stream == &the_stream && is_device_range(from, bytes));
    queue_copy(to, (const void *)from, bytes);
    return SUCCESS;
}

API cuMemcpyDtoDAsync_v2(uint64_t to, uint64_t from, size_t bytes, void *stream) {
    BEGIN(check_context, stream == &the_stream && is_device_range(to, bytes) &&
                             is_device_range(from, bytes) &&
                             (to + bytes <= from || from + bytes <= to));
    queue_copy((void *)to, (const void *)from, bytes);
    return SUCCESS;
}

API cuMemsetD8Async(uint64_t to, unsigned char byte, size_t bytes, void *stream) {
    BEGIN(check_context, stream == &the_stream && is_device_range(to, bytes));
    queue_fill((void *)to, byte, bytes);
    return SUCCESS;
}

static bool fits(Dimensions grid, Dimensions block) {
    size_t threads = (size_t)block.x * block.y * block.z;
    return threads > 0 && threads <= MAX_BLOCK_THREADS && block.z <= MAX_BLOCK_DEPTH &&
           grid.x > 0 && grid.x <= INT32_MAX && grid.y > 0 && grid.y <= MAX_GRID_ROWS &&
           grid.z > 0 && grid.z <= MAX_GRID_ROWS;
}

API cuLaunchKernel(const KernelEntry *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   void *stream, void **parameters, void **extra) {
    Dimensions grid = {grid_x, grid_y, grid_z};
    Dimensions block = {block_x, block_y, block_z};
    BEGIN(check_context,
          function && fits(grid, block) && !shared_bytes && stream == &the_stream && !extra);
    queue_kernel(function, grid, block, parameters);
    return SUCCESS;
}
