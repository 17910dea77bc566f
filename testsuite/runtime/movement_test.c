// What moves between host and device, and when.
#include "testsuite/runtime/launches.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 5000, BYTES = N * WORD, INSIDE = OMP2CUDA_INSIDE, UNBOUNDED = OMP2CUDA_UNBOUNDED };

static void fill_on_device(unsigned *words, long count) {
    assert_on_device(.out = words, .count = count, .out_flags = OMP2CUDA_DENSE | INSIDE);
}

static void test_time_loop(void) {
    unsigned *a = new_words(N);
    unsigned *b = new_words(N);
    forget_moves();
    for (int step = 0; step < 10; step++) {
        assert_on_device(.out = b, .in = a, .count = N, .out_flags = OMP2CUDA_DENSE | INSIDE);
        assert_on_device(.out = a, .in = b, .count = N, .overhang = 1);
    }
    assert_moved(BYTES, 0);
    omp2cuda_host_range(&a[7], WORD, READ);
    g_assert_cmpuint(a[7], ==, 140);
    assert_moved(0, WORD);
    assert_multiples(a, N, 20);
    assert_on_device(.out = b, .in = a, .count = N);
    assert_moved(0, BYTES - WORD);

    omp2cuda_host_range(&a[7], WORD, WRITE);
    assert_on_device(.out = b, .in = a, .count = N);
    free(a);
    free(b);
    assert_moved(WORD, 0);
    omp2cuda_host_clock();
    g_assert_false(omp2cuda_resident());
}

static void test_sweep_fetches_ahead(void) {
    unsigned *a = new_words(N);
    fill_on_device(a, N);
    int downloads = 0;
    for (long i = 0; i < N; i++) {
        unsigned long before = omp2cuda_totals.bytes_to_host;
        omp2cuda_host_range(&a[i], WORD, READ);
        g_assert_cmpuint(a[i], ==, i);
        downloads += omp2cuda_totals.bytes_to_host > before;
    }
    g_assert_cmpint(downloads, <, 20);
    free(a);
}

static void test_large_copies(void) {
    long count = (9 << 20) + 3;
    unsigned *a = new_words(count);
    for (long i = 0; i < count; i++) a[i] = (unsigned)i;
    assert_on_device(.out = a, .count = count, .keep = 2);
    assert_multiples(a, count, 3);
    free(a);
}

static void test_small_objects(void) {
    enum { FEW = OMP2CUDA_SMALL_OBJECT / WORD };
    unsigned in[FEW] = {0};
    unsigned out[FEW] = {0};
    Mix mix = {out, in, .count = FEW, .out_flags = OMP2CUDA_NAMED | OMP2CUDA_DENSE,
               .in_flags = OMP2CUDA_NAMED};
    run_mix(mix);
    forget_moves();
    run_mix(mix);
    assert_moved(0, sizeof out);
    in[3] = 100;
    run_mix(mix);
    assert_moved(sizeof in, sizeof out);
    g_assert_cmpuint(out[3], ==, 103);
    g_assert_false(omp2cuda_resident());
}

static void test_pointers_just_outside(void) {
    unsigned *a = new_words(N);
    assert_on_device(.out = a - 1, .first = 1, .count = N, .out_flags = UNBOUNDED);
    assert_on_device(.out = a + N, .first = -N, .count = N, .keep = 1, .out_flags = UNBOUNDED);
    omp2cuda_host_object(a - 1, READ);
    for (long i = 0; i < N; i++) g_assert_cmpuint(a[i], ==, (unsigned)(2 * i + 1 - N));
    free(a);
}

static void test_unlisted_neighbours(void) {
    static unsigned memory[3 * N];
    unsigned *listed = memory + N;
    omp2cuda_register_static(listed, BYTES, READ | WRITE);
    assert_on_device(.out = listed - 8, .first = -4, .count = 12, .out_flags = UNBOUNDED);
    for (int i = -4; i < 8; i++) g_assert_cmpint((int)listed[i - 8], ==, i);
    assert_on_cpu(.out = listed + N, .count = N, .out_flags = UNBOUNDED);
    assert_multiples(listed + N, N, 1);
}

static void test_overlap(void) {
    unsigned *a = new_words(2L * N);
    assert_on_device(.out = a, .in = a + N, .count = N, .variant_flags = OMP2CUDA_NEEDS_DISJOINT);
    assert_on_cpu(.out = a, .in = a, .count = N, .variant_flags = OMP2CUDA_NEEDS_DISJOINT);
    assert_multiples(a, N, 2);
    free(a);
}

static void test_compared_pointers(void) {
    static omp2cuda_site site = {"measure.c", 1, 0, &test_module, NULL};
    unsigned *a = new_words(N);
    unsigned out[2] = {0};
    omp2cuda_buffer buffers[] = {{out, 0, sizeof out, WRITE | INSIDE, 0, 0},
                                 {a + 3, 0, WORD, READ, 0, 0},
                                 {a + N, 0, 0, OMP2CUDA_FOLLOWS, 1, 0}};
    omp2cuda_step steps[] = {{SUM_KERNEL, {1, 0, 1}, 0, -1}, {MEASURE_KERNEL, {1, 1, 1}, 0, -1}};
    omp2cuda_variant variant = {0, 2, steps};
    omp2cuda_launch launch = {&site, 0, 3, 0, 1, buffers, NULL, &variant, NULL, 0, 0, 0, 0};
    g_assert_cmpint(omp2cuda_place(&launch), ==, OMP2CUDA_RAN_ON_DEVICE);
    g_assert_cmpuint(out[0], ==, N - 3);
    g_assert_cmpuint(out[1], ==, (uintptr_t)(a + 3) % 128);
    free(a);
}

static unsigned *map_words(size_t bytes, int access, int flags) {
    unsigned *words = mmap(NULL, bytes, access, flags | MAP_ANONYMOUS, -1, 0);
    g_assert_true(words != MAP_FAILED);
    return words;
}

static void test_mappings(void) {
    unsigned *zeros = map_words(BYTES, PROT_READ, MAP_PRIVATE);
    unsigned *shared = map_words(BYTES, PROT_READ | PROT_WRITE, MAP_SHARED);
    assert_on_device(.out = shared, .in = zeros, .count = N, .in_flags = UNBOUNDED | WRITE);
    g_assert_cmpuint(shared[N - 1], ==, N - 1);
    omp2cuda_host_all(WRITE);
    munmap(zeros, BYTES);
    munmap(shared, BYTES);
}

static void test_unreadable_overhang(void) {
    size_t page = (size_t)getpagesize();
    long count = (long)page / WORD;
    unsigned *words = map_words(3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE);
    mprotect(words + 2 * count, page, PROT_NONE);
    assert_on_device(.out = words, .first = 1, .count = count, .overhang = 1);
    g_assert_cmpuint(words[count], ==, count);
    assert_on_cpu(.out = words + count, .count = count, .overhang = 1);
    munmap(words, 3 * page);
}

static void test_stack(void) {
    unsigned words[N];
    const volatile void *entered = omp2cuda_enter_stack(words, sizeof words);
    assert_on_device(.out = words, .count = N, .out_flags = UNBOUNDED);
    forget_moves();
    omp2cuda_leave_stack(&entered);
    omp2cuda_host_all(READ);
    assert_moved(0, 0);

    entered = omp2cuda_enter_stack(words, sizeof words);
    fill_on_device(words, N);
    omp2cuda_unwind_stack();
    g_assert_cmpuint(words[N - 1], ==, N - 1);
    assert_on_cpu(.out = words, .count = N, .out_flags = UNBOUNDED);
    fill_on_device(words, N);
    omp2cuda_leave_stack(&entered);
    g_assert_false(omp2cuda_resident());
}

static void test_fork(void) {
    unsigned *a = new_words(N);
    fill_on_device(a, N);
    pid_t child = fork();
    if (child == 0) {
        assert_on_cpu(.out = a, .count = N, .keep = 1);
        assert_multiples(a, N, 2);
        exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    g_assert_cmpint(status, ==, 0);
    assert_on_device(.out = a, .count = N, .keep = 2);
    assert_multiples(a, N, 3);
    free(a);
}

static void check_untrusted_heap(unsigned *a) {
    assert_on_cpu(.out = a, .count = N, .out_flags = UNBOUNDED);
    forget_moves();
    for (int step = 0; step < 4; step++)
        assert_on_device(.out = a, .count = N, .keep = 1, .out_flags = INSIDE);
    assert_multiples(a, N, 5);
    assert_moved(BYTES, BYTES);
    omp2cuda_host_frees(a);
    free(a);
}

static void test_untrusted_heap(void) {
    check_untrusted_heap(new_words(N));
}

static void test_dlopen_ends_trust(void) {
    unsigned *a = new_words(N);
    assert_on_device(.out = a, .count = N, .out_flags = UNBOUNDED);
    g_assert_nonnull(dlopen(NULL, RTLD_NOW));
    check_untrusted_heap(a);
}

void add_movement_tests(void) {
    g_test_add_func("/movement/time-loop", test_time_loop);
    g_test_add_func("/movement/sweep-fetches-ahead", test_sweep_fetches_ahead);
    g_test_add_func("/movement/large-copies", test_large_copies);
    g_test_add_func("/movement/small-objects", test_small_objects);
    g_test_add_func("/movement/pointers-just-outside", test_pointers_just_outside);
    g_test_add_func("/movement/unlisted-neighbours", test_unlisted_neighbours);
    g_test_add_func("/movement/overlap", test_overlap);
    g_test_add_func("/movement/compared-pointers", test_compared_pointers);
    g_test_add_func("/movement/mappings", test_mappings);
    g_test_add_func("/movement/unreadable-overhang", test_unreadable_overhang);
    g_test_add_func("/movement/stack", test_stack);
    g_test_add_func("/movement/fork", test_fork);
    g_test_add_func("/movement/dlopen-ends-trust", test_dlopen_ends_trust); // for good, so last
    g_test_add_func("/untrusted/heap", test_untrusted_heap);
}
