#include "rt/grid.h"
#include "testsuite/runtime/launches.h"

static const DeviceFacts h100 = {
    .is_gpu = true, .units = 132, .min_group = 32, .memory = 80UL << 30};
static const Kernel kernel = {NULL, OMP2CUDA_MAX_GROUP};

static Grid shape(long x, long y, long z, size_t pool_bytes, size_t result_bytes) {
    omp2cuda_step step = {.extent = {x, y, z}, .pool_bytes = pool_bytes};
    return omp2cuda_shape_grid(&h100, kernel, &step, result_bytes);
}

static long random_size(int most_bits) {
    return g_test_rand_int_range(1, 2 << g_test_rand_int_range(0, most_bits));
}

static void test_limits(void) {
    for (int round = 0; round < 100000; round++) {
        size_t pool_bytes = g_test_rand_bit() ? (size_t)random_size(24) : 0;
        size_t result_bytes = g_test_rand_bit() ? (size_t)random_size(22) : 0;
        Grid grid = shape(random_size(30) * random_size(8), random_size(22), random_size(20),
                          pool_bytes, result_bytes);
        size_t threads = volume(grid.threads);
        g_assert_true(threads >= 32 && threads <= OMP2CUDA_MAX_GROUP && !(threads & (threads - 1)));
        g_assert_true(grid.groups[0] && grid.groups[1] && grid.groups[2]);
        g_assert_true(grid.threads[2] <= 64 && grid.groups[1] <= 65535 && grid.groups[2] <= 65535);
        g_assert_cmpuint(grid.groups[0] * grid.threads[0], <=, G_MAXINT);
        g_assert_cmpuint(volume(grid.groups) * threads * pool_bytes, <=, h100.memory / 16);
        g_assert_cmpuint(volume(grid.groups) * result_bytes, <=, 64 << 20);
    }
}

static void test_shapes(void) {
    Grid stream = shape(1 << 28, 1, 1, 0, 0);
    g_assert_cmpuint(stream.threads[0], ==, 256);
    g_assert_cmpuint(stream.groups[0], ==, 1 << 20);

    Grid short_rows = shape(4, 100000, 1, 0, 0);
    g_assert_cmpuint(short_rows.threads[0], ==, 4);
    g_assert_cmpuint(short_rows.threads[1], ==, 64);

    g_assert_cmpuint(shape(10000, 1, 1, 0, 0).groups[0], >=, h100.units);
    g_assert_cmpuint(shape(1 << 28, 1, 1, 0, 8).groups[0], ==, 16 * h100.units);
}

void add_grid_tests(void) {
    g_test_add_func("/grid/limits", test_limits);
    g_test_add_func("/grid/shapes", test_shapes);
}
