// The rule of OMP2CUDA_DEVICE=auto, with the CUDA double for a GPU and four CPU threads.
#include "rt/device.h"
#include "rt/openmp.h"
#include "testsuite/runtime/launches.h"

#include <stdlib.h>

enum { N = 10000, FEW = 1000 };
static const double small = 1e4, large = 3e8, huge = 1e12;

static void rerun_with_gpus(const char *visible) {
    g_setenv("OMP2CUDA_DEVICE", "auto", TRUE);
    rerun_with("CUDA_VISIBLE_DEVICES", visible);
    g_test_trap_assert_passed();
    g_test_trap_assert_stderr("");
}

static void run_growing_program(omp2cuda_site *site, unsigned *a, unsigned *b) {
    for (int i = 0; i < 100; i++) assert_on_cpu(.out = a, .count = N, .work = small, .site = site);
    assert_on_cpu(.out = a, .count = 8, .work = huge, .site = site);
    for (int i = 0; i < 3; i++) assert_on_cpu(.out = a, .count = N, .work = large, .site = site);
    assert_on_device(.out = a, .count = N, .keep = 1, .work = large, .site = site);

    assert_on_device(.out = a, .count = N, .keep = 1, .work = small, .site = site);
    assert_on_cpu(.out = b, .count = N, .work = small, .site = site);
    assert_on_cpu(.out = b, .in = a, .count = 8, .work = huge, .site = site);
    assert_multiples(a, N, 3);
}

static void test_one_thread(void) {
    IN_RERUN(run_growing_program(NULL, new_words(N), new_words(N)));
    rerun_with_gpus("0");
}

static void run_growing_team(void) {
    static omp2cuda_site site = {"team.c", 1, OMP2CUDA_IN_TEAM | OMP2CUDA_HAS_CPU, &test_module,
                                 NULL};
    unsigned *a = new_words(N);
    unsigned *b = new_words(N);
#pragma omp parallel
    run_growing_program(&site, a, b);
}

static void test_team(void) {
    IN_RERUN(run_growing_team());
    rerun_with_gpus("0");
}

// Whether a run is worth a meeting then depends on which thread is asked.
static void run_uneven_team(void) {
    static omp2cuda_site site = {"uneven.c", 1, OMP2CUDA_IN_TEAM | OMP2CUDA_HAS_CPU, &test_module,
                                 NULL};
    enum { RUNS = 300 };
    unsigned *a = new_words(N);
#pragma omp parallel
    for (int run = 0; run < RUNS; run++)
        run_mix((Mix){.out = a,
                      .count = 8,
                      .keep = 1,
                      .site = &site,
                      .work = run % 7 == omp_get_thread_num() ? large : small});
    assert_multiples(a, 8, RUNS);
}

static void test_uneven_team(void) {
    IN_RERUN(run_uneven_team());
    rerun_with_gpus("0");
}

static void run_after_many_blocks(void) {
    for (int i = 0; i < 30000; i++) free(new_words(1));
    unsigned *minor = new_words(FEW);
    unsigned *major = new_words(10L * N);
    assert_on_device(.out = major, .count = N, .work = huge, .out_flags = OMP2CUDA_UNBOUNDED);
    assert_on_device(.out = minor, .in = major, .count = FEW, .work = huge,
                     .out_flags = OMP2CUDA_UNBOUNDED);
    unsigned *moved = realloc(minor, 10L * N * WORD);
    assert_multiples(moved, FEW, 2);
    free(moved);
    free(major);
}

static void test_many_blocks(void) {
    IN_RERUN(run_after_many_blocks());
    rerun_with_gpus("0");
}

static void run_contended(void) {
    static omp2cuda_site site = {"sums.c", 1, OMP2CUDA_CONTENDED | OMP2CUDA_HAS_CPU, &test_module,
                                 NULL};
    unsigned *a = new_words(N);
    assert_on_device(.out = a, .count = N, .keep = 1, .work = huge);
    assert_on_cpu(.out = a, .count = N, .keep = 1, .work = huge, .site = &site);
    assert_multiples(a, N, 2);
    free(a);
}

static void test_contended(void) {
    IN_RERUN(run_contended());
    rerun_with_gpus("0");
}

static void run_without_gpu(void) {
    test_module.opencl_source = NULL; // the machine may have a real GPU
    unsigned *a = new_words(N);
    for (int i = 0; i < 2; i++) assert_on_cpu(.out = a, .count = N, .keep = 1, .work = huge);
    assert_multiples(a, N, 2);
    g_assert_null(omp2cuda_device.driver);
    g_assert_false(omp2cuda_has_device());
    free(a);
}

static void test_driver_without_gpu(void) {
    IN_RERUN(run_without_gpu());
    rerun_with_gpus("-1");
}

void add_auto_tests(void) {
    g_test_add_func("/auto/one-thread", test_one_thread);
    g_test_add_func("/auto/team", test_team);
    g_test_add_func("/auto/uneven-team", test_uneven_team);
    g_test_add_func("/auto/many-blocks", test_many_blocks);
    g_test_add_func("/auto/contended", test_contended);
    g_test_add_func("/auto/driver-without-gpu", test_driver_without_gpu);
}
