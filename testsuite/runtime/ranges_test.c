// Range sets and the allocation table, against a flag for each address.
#include "rt/allocations.h"
#include "testsuite/runtime/launches.h"

enum { ADDRESSES = 2000, ROUNDS = 20000 };

static Range random_range(void) {
    uintptr_t begin = (uintptr_t)g_test_rand_int_range(0, ADDRESSES);
    int longest = g_test_rand_int_range(0, 500) ? 8 : ADDRESSES / 2;
    return (Range){begin, smaller(begin + (uintptr_t)g_test_rand_int_range(0, longest), ADDRESSES)};
}

static void assert_first_run(Range found, const bool *flags, bool wanted, Range within) {
    Range run = {within.begin, 0};
    while (run.begin < within.end && flags[run.begin] != wanted) run.begin++;
    for (run.end = run.begin; run.end < within.end && flags[run.end] == wanted;) run.end++;
    g_assert_cmpuint(size_of(found), ==, size_of(run));
    if (!is_empty(run)) g_assert_cmpuint(found.begin, ==, run.begin);
}

static void fill(bool *flags, Range range, bool value) {
    for (uintptr_t i = range.begin; i < range.end; i++) flags[i] = value;
}

static void test_set(void) {
    static RangeSet set;
    bool flags[ADDRESSES] = {false};
    for (int round = 0; round < ROUNDS; round++) {
        Range range = random_range();
        bool adds = g_test_rand_bit();
        (adds ? omp2cuda_set_add : omp2cuda_set_remove)(&set, range);
        fill(flags, range, adds);

        Range within = random_range();
        assert_first_run(omp2cuda_first_in(&set, within), flags, true, within);
        assert_first_run(omp2cuda_first_out(&set, within), flags, false, within);
        if (flags[within.begin]) continue;
        Range gap = omp2cuda_gap_around(&set, within.begin);
        g_assert_true(contains(gap, range_at(within.begin, 1)) && !set_meets(&set, gap));
        g_assert_true(gap.begin == 0 || flags[gap.begin - 1]);
        g_assert_true(gap.end == UINTPTR_MAX || flags[gap.end]);
    }
}

static void test_table(void) {
    bool is_known[ADDRESSES] = {false};
    for (int round = 0; round < ROUNDS; round++) {
        Range range = random_range();
        EACH_OBJECT(replaced, range) fill(is_known, replaced.range, false);
        omp2cuda_add_object((Object){.range = range});
        fill(is_known, range, true);

        Range within = random_range();
        assert_first_run(omp2cuda_first_unknown(within), is_known, false, within);
        g_assert_cmpint(is_found(object_at(within.begin)), ==, is_known[within.begin]);
    }
}

static void test_disjoint(void) {
    static char memory[100];
    omp2cuda_buffer buffers[] = {{memory, 0, 50, WRITE, 0, 50}, {memory + 50, 0, 50, READ, 0, 50}};
    g_assert_true(omp2cuda_disjoint(buffers, 2));
    buffers[1].begin = -1;
    g_assert_false(omp2cuda_disjoint(buffers, 2));
    buffers[1].flags = READ | OMP2CUDA_UNBOUNDED;
    g_assert_false(omp2cuda_disjoint(buffers, 2));
    buffers[1].flags |= OMP2CUDA_NAMED;
    g_assert_true(omp2cuda_disjoint(buffers, 2));
    buffers[1] = buffers[0];
    g_assert_false(omp2cuda_disjoint(buffers, 2));
    buffers[0].flags = buffers[1].flags = READ;
    g_assert_true(omp2cuda_disjoint(buffers, 2));
}

void add_ranges_tests(void) {
    g_test_add_func("/ranges/set", test_set);
    g_test_add_func("/ranges/table", test_table);
    g_test_add_func("/ranges/disjoint", test_disjoint);
}
