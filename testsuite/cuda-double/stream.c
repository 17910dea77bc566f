// Work waits until it is asked for, so a caller that forgets to wait sees stale data.
#include "testsuite/cuda-double/double.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_QUEUED = 1024 };

typedef struct {
    const KernelEntry *kernel; // null for a copy or a fill
    Dimensions grid, block;
    void **parameters; // ends with null
    void *to;
    const void *from; // null for a fill
    int byte;
    size_t bytes;
} Work;

static Work queue[MAX_QUEUED];
static size_t queued;
static Result first_error;

static void run(const Work *work) {
    if (!work->kernel) {
        if (!first_error && work->from) memcpy(work->to, work->from, work->bytes);
        if (!first_error && !work->from) memset(work->to, work->byte, work->bytes);
        return;
    }
    if (!first_error)
        first_error = run_grid(work->kernel, work->grid, work->block, work->parameters);
    for (void **parameter = work->parameters; *parameter; parameter++) free(*parameter);
    free(work->parameters);
}

Result drain_stream(void) {
    for (size_t i = 0; i < queued; i++) run(&queue[i]);
    queued = 0;
    return first_error;
}

Result stream_error(void) {
    return first_error;
}

static void add(Work work) {
    if (queued == MAX_QUEUED) drain_stream();
    queue[queued++] = work;
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) abort();
    return memory;
}

void queue_copy(void *to, const void *from, size_t bytes) {
    add((Work){.to = to, .from = from, .bytes = bytes});
}

void queue_fill(void *to, int byte, size_t bytes) {
    add((Work){.to = to, .byte = byte, .bytes = bytes});
}

void queue_kernel(const KernelEntry *kernel, Dimensions grid, Dimensions block, void **parameters) {
    const size_t *sizes = kernel->parameter_sizes;
    size_t count = 0;
    while (sizes[count]) count++;
    void **copies = allocate(count + 1, sizeof *copies);
    for (size_t i = 0; i < count; i++)
        copies[i] = memcpy(allocate(1, sizes[i]), parameters[i], sizes[i]);
    add((Work){.kernel = kernel, .grid = grid, .block = block, .parameters = copies});
}
