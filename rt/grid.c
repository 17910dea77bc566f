#include "grid.h"

// CUDA's limits, but that the first keeps a thread's index within an int.
static const size_t max_groups[3] = {1 << 22, 65535, 65535};
enum { MAX_DEPTH = 64 };

enum {
    ROW_THREADS = 64,     // along the first extent, where others can fill the group
    MIN_SPLIT_GROUP = 64, // groups shrink to this if there are too few for every unit
    GROUPS_PER_UNIT = 16, // twice what fills one, where each group or thread costs memory
    // A CPU driver compiles a kernel again for each shape of group, so it gets only one.
    CPU_GROUP = 64,
    MAX_PARTIALS_BYTES = 64 << 20,
    POOL_MEMORY_DIVISOR = 16,
};

static size_t power_at_least(size_t count, size_t limit) {
    size_t power = 1;
    while (power < count && 2 * power <= limit) power *= 2;
    return power;
}

static size_t largest_group(const DeviceFacts *device, Kernel kernel) {
    size_t wanted = device->is_gpu ? OMP2CUDA_MAX_GROUP : CPU_GROUP;
    return power_at_least(wanted, kernel.max_group);
}

// A short first extent shares its warp with the next ones.
static void shape_group(const DeviceFacts *device, const long extent[3], size_t size,
                        size_t threads[3]) {
    if (!device->is_gpu) {
        threads[0] = size;
        threads[1] = threads[2] = 1;
        return;
    }
    threads[0] = power_at_least((size_t)extent[0], smaller(size, ROW_THREADS));
    threads[1] = power_at_least((size_t)extent[1], size / threads[0]);
    threads[2] =
        power_at_least((size_t)extent[2], smaller(size / threads[0] / threads[1], MAX_DEPTH));
    size_t rows = threads[1] * threads[2];
    threads[0] = larger(power_at_least((size_t)extent[0], size / rows), device->min_group / rows);
}

static Grid cover(const DeviceFacts *device, const long extent[3], size_t size,
                  size_t most_groups) {
    Grid grid;
    shape_group(device, extent, size, grid.threads);
    for (int d = 0; d < 3; d++) {
        size_t needed = divide_up((size_t)extent[d], grid.threads[d]);
        grid.groups[d] = smaller(needed, smaller(max_groups[d], most_groups));
        most_groups /= larger(grid.groups[d], 1);
    }
    return grid;
}

static size_t limit_groups(const DeviceFacts *device, size_t size, size_t pool_bytes,
                           size_t result_bytes) {
    if (!pool_bytes && !result_bytes) return SIZE_MAX;
    size_t most = device->units * GROUPS_PER_UNIT;
    if (result_bytes) most = smaller(most, MAX_PARTIALS_BYTES / result_bytes);
    if (pool_bytes) most = smaller(most, device->memory / POOL_MEMORY_DIVISOR / pool_bytes / size);
    return larger(most, 1);
}

Grid omp2cuda_shape_grid(const DeviceFacts *device, Kernel kernel, const omp2cuda_step *step,
                         size_t result_bytes) {
    size_t least = step->pool_bytes ? device->min_group : MIN_SPLIT_GROUP;
    for (size_t size = largest_group(device, kernel);; size /= 2) {
        size_t most_groups = limit_groups(device, size, step->pool_bytes, result_bytes);
        Grid grid = cover(device, step->extent, size, most_groups);
        if (size <= least || volume(grid.groups) >= 2 * device->units) return grid;
        if (!device->is_gpu && !step->pool_bytes) return grid;
    }
}

Grid omp2cuda_shape_finish(const DeviceFacts *device, Kernel kernel) {
    return (Grid){{1, 1, 1}, {largest_group(device, kernel), 1, 1}};
}
