// CUDA through its driver API: the first device's primary context, and one stream.
#include "driver.h"
#include "host_memory.h"

#include <string.h>

// A CUdeviceptr is a 64-bit integer, and the other types are pointers or ints.
#define CUDA_FUNCTIONS(X)                                                                          \
    X(int, cuInit, (unsigned flags))                                                               \
    X(int, cuGetErrorString, (int error, const char **text))                                       \
    X(int, cuDeviceGet, (int *device, int ordinal))                                                \
    X(int, cuDeviceGetAttribute, (int *value, int attribute, int device))                          \
    X(int, cuDeviceTotalMem_v2, (size_t *bytes, int device))                                       \
    X(int, cuDevicePrimaryCtxRetain, (void **context, int device))                                 \
    X(int, cuCtxSetCurrent, (void *context))                                                       \
    X(int, cuStreamCreate, (void **stream, unsigned flags))                                        \
    X(int, cuStreamSynchronize, (void *stream))                                                    \
    X(int, cuModuleLoadData, (void **module, const void *image))                                   \
    X(int, cuModuleGetFunction, (void **function, void *module, const char *name))                 \
    X(int, cuFuncGetAttribute, (int *value, int attribute, void *function))                        \
    X(int, cuMemAlloc_v2, (uint64_t *address, size_t bytes))                                       \
    X(int, cuMemFree_v2, (uint64_t address))                                                       \
    X(int, cuMemAllocHost_v2, (void **memory, size_t bytes))                                       \
    X(int, cuMemcpyHtoDAsync_v2, (uint64_t to, const void *from, size_t bytes, void *stream))      \
    X(int, cuMemcpyDtoHAsync_v2, (void *to, uint64_t from, size_t bytes, void *stream))            \
    X(int, cuMemcpyDtoDAsync_v2, (uint64_t to, uint64_t from, size_t bytes, void *stream))         \
    X(int, cuMemsetD8Async, (uint64_t to, unsigned char byte, size_t bytes, void *stream))         \
    X(int, cuLaunchKernel,                                                                         \
      (void *function, unsigned groups_x, unsigned groups_y, unsigned groups_z,                    \
       unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,          \
       void *stream, void **parameters, void **extra))

enum {
    CU_STREAM_NON_BLOCKING = 1,
    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
    CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0,
    WARP_THREADS = 32,
};

// All copies pass through pinned memory. Small uploads queue up in a ring, so that they wait for
// nothing. Other copies alternate between two slots: the host works on one while the other moves.
enum { RING_BYTES = 1 << 20, SMALL_UPLOAD = RING_BYTES / 4, SLOT_BYTES = 16 << 20 };

static struct {
    CUDA_FUNCTIONS(API_FIELD)
} api;

static void *context, *stream;
static char *ring; // the slots follow it
static size_t ring_used, latest_slot;

static bool succeeds(int error, const char *call) {
    if (!error) return true;
    const char *text = NULL;
    if (api.cuGetErrorString(error, &text) != 0) text = "unknown error";
    return omp2cuda_fail("%s: %s (CUDA error %d)", call, text, error);
}

#define CALL(name, ...) succeeds(api.name(__VA_ARGS__), #name)

// Each thread has a current context of its own.
static bool enter_context(void) {
    return CALL(cuCtxSetCurrent, context);
}

static uint64_t address_of(DeviceAddress place) {
    return (uintptr_t)place.handle + (uint64_t)place.offset;
}

static bool cuda_open(DeviceFacts *facts) {
    static const Symbol symbols[] = {CUDA_FUNCTIONS(API_SYMBOL)};
    int device = 0;
    int units = 0;
    size_t memory = 0;
    bool is_open =
        omp2cuda_load_library("libcuda.so.1", symbols, COUNT_OF(symbols)) && CALL(cuInit, 0) &&
        CALL(cuDeviceGet, &device, 0) &&
        CALL(cuDeviceGetAttribute, &units, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device) &&
        CALL(cuDeviceTotalMem_v2, &memory, device) &&
        CALL(cuDevicePrimaryCtxRetain, &context, device) && enter_context() &&
        CALL(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING) &&
        CALL(cuMemAllocHost_v2, (void **)&ring, RING_BYTES + 2 * (size_t)SLOT_BYTES);
    *facts = (DeviceFacts){true, (size_t)units, WARP_THREADS, memory};
    return is_open;
}

static bool cuda_load(const omp2cuda_module *module, Kernel *kernels) {
    if (!module->cuda_image) return omp2cuda_fail("it was built without CUDA code");
    void *loaded = NULL;
    if (!enter_context() || !CALL(cuModuleLoadData, &loaded, module->cuda_image)) return false;
    for (int i = 0; i < module->kernel_count; i++) {
        int most = 0;
        if (!CALL(cuModuleGetFunction, &kernels[i].handle, loaded, module->kernel_names[i]) ||
            !CALL(cuFuncGetAttribute, &most, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                  kernels[i].handle))
            return false;
        kernels[i].max_group = (size_t)most;
    }
    return true;
}

static bool cuda_finish(void) {
    if (!enter_context() || !CALL(cuStreamSynchronize, stream)) return false;
    ring_used = 0;
    return true;
}

static bool cuda_allocate(Block *block) {
    uint64_t address = 0;
    if (!enter_context() || !CALL(cuMemAlloc_v2, &address, block->bytes)) return false;
    block->handle = pointer_at(address);
    return true;
}

static bool cuda_release(Block block) {
    return cuda_finish() && CALL(cuMemFree_v2, (uintptr_t)block.handle);
}

static char *slot(size_t number) {
    return ring + RING_BYTES + number % 2 * SLOT_BYTES;
}

static bool upload_small(uint64_t to, const void *from, size_t bytes) {
    if (!(ring_used + bytes > RING_BYTES ? cuda_finish() : enter_context())) return false;
    char *staged = memcpy(ring + ring_used, from, bytes);
    ring_used += divide_up(bytes, BLOCK_ALIGNMENT) * BLOCK_ALIGNMENT;
    return CALL(cuMemcpyHtoDAsync_v2, to, staged, bytes, stream);
}

static bool cuda_upload(DeviceAddress to, const void *from, size_t bytes) {
    if (bytes <= SMALL_UPLOAD) return upload_small(address_of(to), from, bytes);
    for (size_t done = 0; done < bytes; done += SLOT_BYTES) {
        size_t part = smaller(bytes - done, SLOT_BYTES);
        omp2cuda_copy_in_parallel(slot(latest_slot + 1), (const char *)from + done, part);
        if (!cuda_finish()) return false; // frees the other slot for the next part
        if (!CALL(cuMemcpyHtoDAsync_v2, address_of(to) + done, slot(++latest_slot), part, stream))
            return false;
    }
    return true;
}

static bool request_part(DeviceAddress from, size_t done, size_t bytes) {
    return done >= bytes ||
           CALL(cuMemcpyDtoHAsync_v2, slot(done / SLOT_BYTES), address_of(from) + done,
                smaller(bytes - done, SLOT_BYTES), stream);
}

static bool cuda_download(void *to, DeviceAddress from, size_t bytes) {
    if (!enter_context() || !request_part(from, 0, bytes)) return false;
    for (size_t done = 0; done < bytes; done += SLOT_BYTES) {
        if (!cuda_finish() || !request_part(from, done + SLOT_BYTES, bytes)) return false;
        omp2cuda_copy_in_parallel((char *)to + done, slot(done / SLOT_BYTES),
                                  smaller(bytes - done, SLOT_BYTES));
    }
    return true;
}

static bool cuda_copy(DeviceAddress to, DeviceAddress from, size_t bytes) {
    return enter_context() &&
           CALL(cuMemcpyDtoDAsync_v2, address_of(to), address_of(from), bytes, stream);
}

static bool cuda_fill(DeviceAddress to, unsigned char byte, size_t bytes) {
    return enter_context() && CALL(cuMemsetD8Async, address_of(to), byte, bytes, stream);
}

static bool cuda_launch(Kernel kernel, const Grid *grid, const Argument *arguments, size_t count) {
    uint64_t addresses[count];
    void *parameters[count];
    for (size_t i = 0; i < count; i++) {
        addresses[i] = address_of(arguments[i].address);
        parameters[i] =
            arguments[i].kind == ARGUMENT_VALUE ? (void *)arguments[i].value.bytes : &addresses[i];
    }
    return enter_context() &&
           CALL(cuLaunchKernel, kernel.handle, grid->groups[0], grid->groups[1], grid->groups[2],
                grid->threads[0], grid->threads[1], grid->threads[2], 0, stream, parameters, NULL);
}

const Driver omp2cuda_cuda_driver = {
    .path = PATH_CUDA,
    .open = cuda_open,
    .load = cuda_load,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .upload = cuda_upload,
    .download = cuda_download,
    .copy = cuda_copy,
    .fill = cuda_fill,
    .launch = cuda_launch,
    .finish = cuda_finish,
};
