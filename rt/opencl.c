// OpenCL 1.2: one device, a GPU if there is one, and one in-order queue.
#include "driver.h"
#include "program_cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OPENCL_FUNCTIONS(X)                                                                        \
    X(int, clGetPlatformIDs, (unsigned most, void **platforms, unsigned *count))                   \
    X(int, clGetDeviceIDs,                                                                         \
      (void *platform, uint64_t type, unsigned most, void **devices, unsigned *count))             \
    X(int, clGetDeviceInfo, (void *device, unsigned name, size_t size, void *value, size_t *used)) \
    X(void *, clCreateContext,                                                                     \
      (const intptr_t *options, unsigned count, void *const *devices, void *notify, void *data,    \
       int *error))                                                                                \
    X(void *, clCreateCommandQueue, (void *context, void *device, uint64_t options, int *error))   \
    X(void *, clCreateProgramWithSource,                                                           \
      (void *context, unsigned count, const char **texts, const size_t *sizes, int *error))        \
    X(void *, clCreateProgramWithBinary,                                                           \
      (void *context, unsigned count, void *const *devices, const size_t *sizes,                   \
       const unsigned char **binaries, int *statuses, int *error))                                 \
    X(int, clBuildProgram,                                                                         \
      (void *program, unsigned count, void *const *devices, const char *options, void *notify,     \
       void *data))                                                                                \
    X(int, clGetProgramBuildInfo,                                                                  \
      (void *program, void *device, unsigned name, size_t size, void *value, size_t *used))        \
    X(int, clGetProgramInfo,                                                                       \
      (void *program, unsigned name, size_t size, void *value, size_t *used))                      \
    X(void *, clCreateKernel, (void *program, const char *name, int *error))                       \
    X(int, clGetKernelWorkGroupInfo,                                                               \
      (void *kernel, void *device, unsigned name, size_t size, void *value, size_t *used))         \
    X(int, clSetKernelArg, (void *kernel, unsigned index, size_t size, const void *value))         \
    X(void *, clCreateBuffer,                                                                      \
      (void *context, uint64_t flags, size_t bytes, void *host, int *error))                       \
    X(int, clReleaseMemObject, (void *memory))                                                     \
    X(int, clEnqueueWriteBuffer,                                                                   \
      (void *queue, void *memory, unsigned blocks, size_t offset, size_t bytes, const void *from,  \
       unsigned wait_count, const void *waits, void *event))                                       \
    X(int, clEnqueueReadBuffer,                                                                    \
      (void *queue, void *memory, unsigned blocks, size_t offset, size_t bytes, void *to,          \
       unsigned wait_count, const void *waits, void *event))                                       \
    X(int, clEnqueueCopyBuffer,                                                                    \
      (void *queue, void *from, void *to, size_t from_offset, size_t to_offset, size_t bytes,      \
       unsigned wait_count, const void *waits, void *event))                                       \
    X(int, clEnqueueFillBuffer,                                                                    \
      (void *queue, void *memory, const void *pattern, size_t pattern_bytes, size_t offset,        \
       size_t bytes, unsigned wait_count, const void *waits, void *event))                         \
    X(int, clEnqueueNDRangeKernel,                                                                 \
      (void *queue, void *kernel, unsigned dimensions, const size_t *offset, const size_t *global, \
       const size_t *local, unsigned wait_count, const void *waits, void *event))                  \
    X(int, clFlush, (void *queue))                                                                 \
    X(int, clFinish, (void *queue))

enum {
    CL_TRUE = 1,
    CL_MEM_READ_WRITE = 1,
    CL_DEVICE_TYPE_CPU = 1 << 1,
    CL_DEVICE_TYPE_GPU = 1 << 2,
    CL_DEVICE_TYPE_ACCELERATOR = 1 << 3,
    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7,
    CL_DEVICE_TYPE = 0x1000,
    CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002,
    CL_DEVICE_SINGLE_FP_CONFIG = 0x101B,
    CL_DEVICE_GLOBAL_MEM_SIZE = 0x101F,
    CL_DEVICE_NAME = 0x102B,
    CL_DRIVER_VERSION = 0x102D,
    CL_DEVICE_VERSION = 0x102F,
    CL_PROGRAM_BINARY_SIZES = 0x1165,
    CL_PROGRAM_BINARIES = 0x1166,
    CL_PROGRAM_BUILD_LOG = 0x1183,
    CL_KERNEL_WORK_GROUP_SIZE = 0x11B0,
};

enum { MAX_PLATFORMS = 32, MAX_DEVICE_TEXT = 1024 };

static struct {
    OPENCL_FUNCTIONS(API_FIELD)
} api;

static void *device, *context, *queue;
static const char *build_options;
static char device_name[MAX_DEVICE_TEXT], device_version[MAX_DEVICE_TEXT],
    driver_version[MAX_DEVICE_TEXT];
static int status; // of the latest call that creates something

static bool succeeds(int error, const char *call) {
    return !error || omp2cuda_fail("%s: OpenCL error %d", call, error);
}

#define CALL(name, ...) succeeds(api.name(__VA_ARGS__), #name)
#define CREATE(handle, name, ...)                                                                  \
    ((handle) = api.name(__VA_ARGS__, &status), succeeds(status, #name))
#define ASK_DEVICE(name, value) CALL(clGetDeviceInfo, device, name, sizeof(value), &(value), NULL)

static bool choose_device(void) {
    static const uint64_t types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR,
                                     CL_DEVICE_TYPE_CPU};
    void *platforms[MAX_PLATFORMS];
    unsigned count = 0;
    if (!CALL(clGetPlatformIDs, MAX_PLATFORMS, platforms, &count))
        return omp2cuda_fail("no OpenCL platform is installed");
    for (size_t t = 0; t < COUNT_OF(types); t++)
        for (size_t p = 0; p < smaller(count, MAX_PLATFORMS); p++)
            if (CALL(clGetDeviceIDs, platforms[p], types[t], 1, &device, NULL)) return true;
    return omp2cuda_fail("no OpenCL platform has a device");
}

static bool describe_device(DeviceFacts *facts) {
    uint64_t type = 0;
    uint64_t memory = 0;
    uint64_t rounding = 0;
    unsigned units = 0;
    if (!ASK_DEVICE(CL_DEVICE_TYPE, type) || !ASK_DEVICE(CL_DEVICE_GLOBAL_MEM_SIZE, memory) ||
        !ASK_DEVICE(CL_DEVICE_SINGLE_FP_CONFIG, rounding) ||
        !ASK_DEVICE(CL_DEVICE_MAX_COMPUTE_UNITS, units))
        return false;
    *facts = (DeviceFacts){(type & CL_DEVICE_TYPE_GPU) != 0, units, 1, memory};
    build_options = rounding & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
                        ? "-w -cl-fp32-correctly-rounded-divide-sqrt"
                        : "-w";
    return ASK_DEVICE(CL_DEVICE_NAME, device_name) &&
           ASK_DEVICE(CL_DEVICE_VERSION, device_version) &&
           ASK_DEVICE(CL_DRIVER_VERSION, driver_version);
}

static bool opencl_open(DeviceFacts *facts) {
    static const Symbol symbols[] = {OPENCL_FUNCTIONS(API_SYMBOL)};
    return omp2cuda_load_library("libOpenCL.so.1", symbols, COUNT_OF(symbols)) && choose_device() &&
           describe_device(facts) &&
           CREATE(context, clCreateContext, NULL, 1, &device, NULL, NULL) &&
           CREATE(queue, clCreateCommandQueue, context, device, 0);
}

static bool build(void *program) {
    if (CALL(clBuildProgram, program, 1, &device, build_options, NULL, NULL)) return true;
    size_t size = 0;
    if (api.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) != 0)
        return false;
    char *log = omp2cuda_new(size + 1, 1);
    if (api.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL) == 0)
        omp2cuda_fail("its kernels did not build:\n%s", log);
    free(log);
    return false;
}

static bool build_from_cache(const char *key, void **program) {
    size_t size = 0;
    unsigned char *binary = omp2cuda_read_cached(key, &size);
    const unsigned char *binaries[] = {binary};
    bool is_built =
        binary &&
        CREATE(*program, clCreateProgramWithBinary, context, 1, &device, &size, binaries, NULL) &&
        build(*program);
    free(binary);
    return is_built;
}

static void save_in_cache(const char *key, void *program) {
    size_t size = 0;
    if (!CALL(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL)) return;
    unsigned char *binary = size ? malloc(size) : NULL;
    if (binary &&
        CALL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL))
        omp2cuda_write_cached(key, binary, size);
    free(binary);
}

static bool build_program(const char *source, void **program) {
    char *key = NULL;
    if (asprintf(&key, "%s\n%s\n%s\n%s\n%s", device_name, device_version, driver_version,
                 build_options, source) < 0)
        return omp2cuda_fail("out of memory");
    bool is_built = build_from_cache(key, program);
    if (!is_built) {
        is_built = CREATE(*program, clCreateProgramWithSource, context, 1, &source, NULL) &&
                   build(*program);
        if (is_built) save_in_cache(key, *program);
    }
    free(key);
    return is_built;
}

static bool opencl_load(const omp2cuda_module *module, Kernel *kernels) {
    if (!module->opencl_source) return omp2cuda_fail("it was built without OpenCL code");
    void *program = NULL;
    if (!build_program(module->opencl_source, &program)) return false;
    for (int i = 0; i < module->kernel_count; i++)
        if (!CREATE(kernels[i].handle, clCreateKernel, program, module->kernel_names[i]) ||
            !CALL(clGetKernelWorkGroupInfo, kernels[i].handle, device, CL_KERNEL_WORK_GROUP_SIZE,
                  sizeof(size_t), &kernels[i].max_group, NULL))
            return false;
    return true;
}

static bool opencl_upload(DeviceAddress to, const void *from, size_t bytes) {
    return CALL(clEnqueueWriteBuffer, queue, to.handle, CL_TRUE, (size_t)to.offset, bytes, from, 0,
                NULL, NULL);
}

static bool opencl_download(void *to, DeviceAddress from, size_t bytes) {
    return CALL(clEnqueueReadBuffer, queue, from.handle, CL_TRUE, (size_t)from.offset, bytes, to, 0,
                NULL, NULL);
}

static bool opencl_copy(DeviceAddress to, DeviceAddress from, size_t bytes) {
    return CALL(clEnqueueCopyBuffer, queue, from.handle, to.handle, (size_t)from.offset,
                (size_t)to.offset, bytes, 0, NULL, NULL);
}

static bool opencl_fill(DeviceAddress to, unsigned char byte, size_t bytes) {
    return CALL(clEnqueueFillBuffer, queue, to.handle, &byte, sizeof byte, (size_t)to.offset, bytes,
                0, NULL, NULL);
}

static bool opencl_release(Block block) {
    return CALL(clReleaseMemObject, block.handle);
}

// Drivers put off allocating until the first use, which must not be between a launch's steps.
static bool opencl_allocate(Block *block) {
    if (!CREATE(block->handle, clCreateBuffer, context, CL_MEM_READ_WRITE, block->bytes, NULL))
        return false;
    if (opencl_upload((DeviceAddress){block->handle, 0}, "", 1)) return true;
    opencl_release(*block);
    return false;
}

static bool set_next(void *kernel, unsigned *index, const void *bytes, size_t size) {
    return CALL(clSetKernelArg, kernel, (*index)++, size, bytes);
}

static bool set_argument(void *kernel, unsigned *index, const Argument *argument) {
    if (argument->kind == ARGUMENT_VALUE)
        return set_next(kernel, index, argument->value.bytes, argument->value.size);
    const DeviceAddress *place = &argument->address;
    return set_next(kernel, index, &place->handle, sizeof place->handle) &&
           (argument->kind == ARGUMENT_BLOCK ||
            set_next(kernel, index, &place->offset, sizeof place->offset));
}

static bool opencl_launch(Kernel kernel, const Grid *grid, const Argument *arguments,
                          size_t count) {
    unsigned index = 0;
    for (size_t i = 0; i < count; i++)
        if (!set_argument(kernel.handle, &index, &arguments[i])) return false;
    size_t global[3];
    for (int d = 0; d < 3; d++) global[d] = grid->groups[d] * grid->threads[d];
    if (!CALL(clEnqueueNDRangeKernel, queue, kernel.handle, 3, NULL, global, grid->threads, 0, NULL,
              NULL))
        return false;
    if (!CALL(clFlush, queue)) omp2cuda_stop("the OpenCL queue is lost: %s", omp2cuda_failure());
    return true;
}

static bool opencl_finish(void) {
    return CALL(clFinish, queue);
}

const Driver omp2cuda_opencl_driver = {
    .path = PATH_OPENCL,
    .open = opencl_open,
    .load = opencl_load,
    .allocate = opencl_allocate,
    .release = opencl_release,
    .upload = opencl_upload,
    .download = opencl_download,
    .copy = opencl_copy,
    .fill = opencl_fill,
    .launch = opencl_launch,
    .finish = opencl_finish,
};
