// OpenMP teams and threads of the program's own.
#include "rt/openmp.h"
#include "testsuite/runtime/launches.h"

#include <pthread.h>
#include <stdlib.h>

enum { N = 3000, THREADS = 4, STEPS = 50 };

static omp2cuda_site team_site = {"team.c", 5, OMP2CUDA_IN_TEAM | OMP2CUDA_HAS_CPU, &test_module,
                                  NULL};

static void test_team_launches_once(void) {
    unsigned *a = new_words(N);
    unsigned long launches = omp2cuda_totals.kernel_launches;
#pragma omp parallel num_threads(THREADS)
    for (unsigned step = 1; step <= STEPS; step++) {
        assert_on_device(.out = a, .count = N, .keep = 1, .site = &team_site,
                         .variant_flags = OMP2CUDA_NEEDS_WITNESS);
        assert_multiples(a, N, step);
    }
    g_assert_cmpuint(omp2cuda_totals.kernel_launches - launches, ==, STEPS);
    free(a);
}

static void test_team_that_disagrees(void) {
    unsigned *a = new_words(N);
    assert_on_device(.out = a, .count = N, .site = &team_site);
#pragma omp parallel num_threads(THREADS)
    {
        unsigned zeros[N] = {0};
        assert_on_cpu(.out = a, .in = zeros, .count = N, .keep = 1, .site = &team_site);
    }
    assert_multiples(a, N, 2);
    free(a);
}

static void test_lone_thread_is_no_witness(void) {
    unsigned *a = new_words(N);
#pragma omp parallel num_threads(1)
    assert_on_cpu(.out = a, .count = N, .site = &team_site,
                  .variant_flags = OMP2CUDA_NEEDS_WITNESS);
    free(a);
}

static void test_nested_loops_stay_on_host(void) {
    unsigned *a = new_words(N);
    assert_on_device(.out = a, .count = N);
#pragma omp parallel num_threads(THREADS)
#pragma omp master
    {
        assert_on_cpu(.out = a, .count = N, .keep = 1);
#pragma omp parallel
        assert_on_cpu(.out = a, .count = N, .keep = 1, .site = &team_site);
    }
    assert_multiples(a, N, 3);
    free(a);
}

static void *work_alone(void *unused) {
    unsigned *a = new_words(N);
    for (unsigned long step = 1; step <= STEPS; step++) {
#pragma omp parallel num_threads(2)
        assert_on_device(.out = a, .count = N, .keep = 1, .site = &team_site);
        omp2cuda_placement where;
        g_assert_cmpuint(run_sum(a, N, 1, 1, &where), ==, step * N * (N - 1) / 2);
        g_assert_cmpint(where, ==, OMP2CUDA_RAN_ON_DEVICE);
    }
    assert_multiples(a, N, STEPS);
    free(a);
    return unused;
}

static void test_several_host_threads(void) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        g_assert_cmpint(pthread_create(&threads[i], NULL, work_alone, NULL), ==, 0);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

// The words between the kernel's change while the device holds the block, as another thread's may.
static void test_scatter_keeps_other_writes(void) {
    test_several_host_threads();
    unsigned *a = new_words(2L * N);
    assert_on_device(.out = a, .count = N, .stride = 2, .out_flags = OMP2CUDA_UNBOUNDED);
    for (unsigned i = 1; i < 2 * N; i += 2) a[i] = i;
    assert_multiples(a, 2L * N, 1);
    free(a);
}

void add_threads_tests(void) {
    g_test_add_func("/threads/team-launches-once", test_team_launches_once);
    g_test_add_func("/threads/team-that-disagrees", test_team_that_disagrees);
    g_test_add_func("/threads/lone-thread-is-no-witness", test_lone_thread_is_no_witness);
    g_test_add_func("/threads/nested-loops-stay-on-host", test_nested_loops_stay_on_host);
    g_test_add_func("/threads/several-host-threads", test_several_host_threads);
    g_test_add_func("/threads/scatter-keeps-other-writes", test_scatter_keeps_other_writes);
}
