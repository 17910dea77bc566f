// What happens when the device fails. These run on the CUDA double.
#include "testsuite/runtime/launches.h"

#include <stdlib.h>

enum { N = 100000, MAX_CALLS = 100 };

static void run_small_program(void) {
    unsigned *a = new_words(N);
    unsigned *b = new_words(N);
    run_mix((Mix){.out = a, .count = N, .keep = 1});
    run_mix((Mix){.out = b, .in = a, .count = N, .keep = 1, .repeats = 1});
    omp2cuda_host_range(&a[1], WORD, WRITE);
    run_mix((Mix){.out = a, .in = b, .count = N, .keep = 1});
    omp2cuda_placement where;
    g_assert_cmpuint(run_sum(b, N, 1, 1, &where), ==, 2UL * N * (N - 1));
    assert_multiples(a, N, 6);
    free(a);
    free(b);
}

// A run that goes on must be right, and one that cannot must say so. Neither may crash.
static void test_each_call_in_turn(void) {
    IN_RERUN(run_small_program());
    int survived = 0;
    int stopped = 0;
    for (int call = 1; call <= MAX_CALLS; call++) {
        g_autofree char *number = g_strdup_printf("%d", call);
        rerun_with("CUDA_DOUBLE_FAIL", number);
        g_test_trap_assert_stderr_unmatched("*assertion*");
        if (g_test_trap_has_passed()) {
            survived++;
        } else {
            g_test_trap_assert_stderr("*omp2cuda: error: *injected failure*");
            stopped++;
        }
    }
    g_test_trap_assert_stderr(""); // the last run made fewer calls, so each has had its turn
    g_assert_cmpint(stopped, >, 0);
    g_assert_cmpint(survived, >, stopped);
}

static void test_cpu_takes_over(void) {
    IN_RERUN(run_small_program());
    const char *calls[] = {"cuModuleLoadData", "cuModuleGetFunction", "cuMemAlloc_v2",
                           "cuMemcpyHtoDAsync_v2", "cuLaunchKernel"};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        rerun_with("CUDA_DOUBLE_FAIL", calls[i]);
        g_test_trap_assert_passed();
        g_test_trap_assert_stderr("*warning: the region at mix.c:12 runs on the CPU, not on cuda*");
        g_test_trap_assert_stderr_unmatched("*warning*warning*");
    }
}

static void crowd_the_device(void) {
    unsigned *arrays[6];
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) arrays[i] = new_words(N);
    for (int step = 0; step < 3; step++)
        for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
            assert_on_device(.out = arrays[i], .count = N, .keep = 1);
    unsigned *huge = new_words(4L * N);
    assert_on_cpu(.out = huge, .in = arrays[5], .count = N);
    assert_multiples(huge, N, 4);
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) assert_multiples(arrays[i], N, 3);
}

static void test_little_memory(void) {
    IN_RERUN(crowd_the_device());
    rerun_with("CUDA_DOUBLE_MEMORY", "1000000");
    g_test_trap_assert_passed();
}

// The stated range is empty, so the kernel is left with a pointer that is not the device's.
static void launch_wild_kernel(void) {
    static omp2cuda_site site = {"wild.c", 77, 0, &test_module, NULL};
    run_mix((Mix){.out = new_words(N), .count = 2, .overhang = -1, .site = &site});
}

static void test_fault_at_exit(void) {
    IN_RERUN(launch_wild_kernel());
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_failed();
    g_test_trap_assert_stderr("*while running the region at wild.c:77: *illegal memory access*");
}

static void test_fault_among_several(void) {
    if (g_test_subprocess()) {
        unsigned *a = new_words(N);
        run_mix((Mix){.out = a, .count = N});
        launch_wild_kernel();
        assert_multiples(a, N, 1);
        return;
    }
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_failed();
    g_test_trap_assert_stderr("*one of the regions at mix.c:12, wild.c:77: *");
}

void add_failure_tests(void) {
    g_test_add_func("/failure/each-call-in-turn", test_each_call_in_turn);
    g_test_add_func("/failure/cpu-takes-over", test_cpu_takes_over);
    g_test_add_func("/failure/little-memory", test_little_memory);
    g_test_add_func("/failure/fault-at-exit", test_fault_at_exit);
    g_test_add_func("/failure/fault-among-several", test_fault_among_several);
}
