// What a generated launcher calls: it describes one run of a loop, and the runtime places it.
#ifndef OMP2CUDA_LAUNCH_H
#define OMP2CUDA_LAUNCH_H

#include "omp2cuda.h"

// A unit's kernels. All fields but "state" are constant.
typedef struct {
    const unsigned char *cuda_image; // a fatbin, or null
    const char *opencl_source;       // or null
    int kernel_count;
    const char *const *kernel_names;
    void *state; // the runtime's; starts null
} omp2cuda_module;

enum {
    // The loop is a work-sharing construct of its own: each thread of the team calls the launcher.
    // Otherwise one thread calls it, in place of starting a team.
    OMP2CUDA_IN_TEAM = 1,
    OMP2CUDA_HAS_CPU = 2, // the launcher has tuned CPU code
    // Without a device the original is as good, so the CPU code runs only when it is asked for.
    OMP2CUDA_PREFERS_ORIGINAL = 4,
    // A serial loop, which goes to a device only after its data. Runs on the host are not counted.
    OMP2CUDA_SWEEP = 8,
    // The original keeps partial results for each thread, which a device must gather atomically.
    OMP2CUDA_CONTENDED = 16,
};

typedef struct {
    const char *file;
    int line;
    int flags;
    omp2cuda_module *module;
    void *state; // the runtime's; starts null
} omp2cuda_site;

// Flags of a buffer, beside OMP2CUDA_READ and OMP2CUDA_WRITE.
enum {
    // The range is unknown: any part of the object that the base points into may be used.
    OMP2CUDA_UNBOUNDED = 4,
    // The range is known to lie in one object. Otherwise it is a bound that may stick out of it.
    OMP2CUDA_INSIDE = 8,
    // Every byte of the range is written. Without OMP2CUDA_READ, nothing needs uploading.
    OMP2CUDA_DENSE = 16,
    // The base and "object_bytes" give a whole named object, which need not be in the table.
    OMP2CUDA_NAMED = 32,
    // The pointer is only compared with buffer number "partner", and keeps its distance from it.
    OMP2CUDA_FOLLOWS = 64,
    // The kernels load pointers from the range. They are at multiples of 8 bytes.
    OMP2CUDA_HOLDS_POINTERS = 128,
};

// One pointer that the kernels take. A null base stays null. An empty range moves nothing.
typedef struct {
    const volatile void *base;
    long begin, end; // bytes from the base
    int flags;
    int partner;
    unsigned long object_bytes;
} omp2cuda_buffer;

typedef struct {
    const void *bytes;
    unsigned long size;
} omp2cuda_value;

// Pointers in memory keep the host's bytes on a device, and kernels never store one. A kernel that
// loads one finds the last segment whose "host_begin" is not above it, or else the first, and uses
// the table's own address + the pointer + "device_offset". Null stays null. The table has a count
// of 8 bytes, padded to the size of a segment, and then at least one segment, in order of address.
typedef struct {
    unsigned long host_begin, host_end;
    long device_offset;
} omp2cuda_segment;

// One kernel launch. The kernel's parameters are the buffers, the values, then two pointers:
// "partials" and "pool". In OpenCL a buffer is two parameters: a __global char pointer, and a long
// offset in bytes to the base, which may lie outside the memory object. If the launch has a
// "reach", the table of segments is one more buffer, and all of them lie in one memory object.
//
// Kernels stride over their extents, so any grid is right. A group has a power of two of threads,
// at most OMP2CUDA_MAX_GROUP, and on CUDA at least 32.
enum { OMP2CUDA_MAX_GROUP = 256 };
typedef struct {
    int kernel;     // index into the module's names
    long extent[3]; // the first goes to neighbouring threads; a step with an empty one is skipped
    unsigned long pool_bytes; // private memory that each thread of the grid needs in "pool"
    // If the launch has a result, each group leaves one of that size in "partials". Then kernel
    // "finish", with parameters (partials, int groups), runs as one group of one dimension and
    // leaves their combination in the first, which is copied to the host. Otherwise it is -1.
    int finish;
} omp2cuda_step;

enum {
    // No written buffer may overlap another. All that the launch reaches counts as one buffer.
    OMP2CUDA_NEEDS_DISJOINT = 1,
    // Only a team of two or more, all passing the same arguments, shows that these are shared.
    OMP2CUDA_NEEDS_WITNESS = 2,
};

// One way to run the loop on a device: its steps in order, at most one of them with a result.
typedef struct {
    int flags;
    int step_count; // 0 if a test in the launcher ruled this way out
    const omp2cuda_step *steps;
} omp2cuda_variant;

typedef struct {
    omp2cuda_site *site;
    double work; // a rough count of the loop's operations
    int buffer_count, value_count, variant_count;
    const omp2cuda_buffer *buffers;
    const omp2cuda_value *values;
    const omp2cuda_variant *variants; // the best first
    void *result;                     // left alone if its step is skipped
    unsigned long result_bytes;
    // How memory is used through pointers that the kernels load: 0 if they load none, or else
    // OMP2CUDA_READ or OMP2CUDA_UPDATE.
    int reach;
    int reach_depth; // the longest chain of such loads, or 0 if it has no bound
    // Bit d is set if memory that is reached through d loads may be written. Bit 31 also stands for
    // all greater depths.
    unsigned reach_written_depths;
} omp2cuda_launch;

typedef enum {
    // The buffers are current on the host, and the caller runs the loop there, then calls
    // omp2cuda_loop_done.
    OMP2CUDA_RUN_ORIGINAL,
    OMP2CUDA_RUN_CPU,
    OMP2CUDA_RAN_ON_DEVICE, // or is queued there, if there is no result
} omp2cuda_placement;

// All threads of a team get the same answer. For a device they meet at a barrier, the primary
// thread launches if all passed equal buffers and values, and they meet again; only that thread's
// result is filled. Where no device can be used, no thread waits.
omp2cuda_placement omp2cuda_place(const omp2cuda_launch *launch);

// For a launcher that gives up before it has a launch: fetches everything and counts the run.
void omp2cuda_decline(omp2cuda_site *site);

// Whether no written buffer can overlap another. It is false where an unbounded one might.
int omp2cuda_disjoint(const omp2cuda_buffer *buffers, int count);

#endif
