// A shared library, GLib, frees and resizes the program's blocks.
#include "rt/allocations.h"
#include "testsuite/runtime/launches.h"

#include <stdlib.h>

static void check_blocks_of(long count) {
    unsigned *freed = new_words(count);
    unsigned *resized = new_words(count);
    uintptr_t addresses[] = {(uintptr_t)freed, (uintptr_t)resized};
    assert_on_device(.out = resized, .in = freed, .count = count, .out_flags = OMP2CUDA_UNBOUNDED,
                     .in_flags = OMP2CUDA_UNBOUNDED);
    g_free(freed);
    resized = g_realloc(resized, (size_t)(2 * count * WORD));
    for (int i = 0; i < 2; i++) g_assert_false(is_found(object_at(addresses[i])));
    for (long i = 0; i < count; i++) g_assert_cmpuint(resized[i], ==, i);
    assert_on_cpu(.out = resized, .count = 2 * count, .out_flags = OMP2CUDA_UNBOUNDED);
    free(resized);
}

static void test_releases_are_seen(void) {
    check_blocks_of(1000);
    check_blocks_of(100000);
}

void add_interposed_tests(void) {
    g_test_add_func("/interposed/releases-are-seen", test_releases_are_seen);
}
