// Launches that follow pointers stored in data.
#include "testsuite/runtime/launches.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { FAN = 3, POINTER = sizeof(void *), UPDATE = READ | WRITE };

// Row k is found through "depth" tables: the root, and below it tables of FAN pointers. Each of
// its words from "first" gains k + 1, or, if there are sums, is added to the kth of those.
typedef struct {
    void *root;
    long count, width, first;
    int depth;
    unsigned *sums;
    int root_flags, variant_flags;
    bool hides_depth;
} Walk;

static omp2cuda_placement run_walk(Walk walk) {
    static omp2cuda_site site = {"walk.c", 5, OMP2CUDA_HAS_CPU, &test_module, NULL};
    long fan = FAN;
    long span = 1;
    for (int level = 1; level < walk.depth; level++) span *= fan;
    long root_bytes = (walk.count + span - 1) / span * POINTER;
    omp2cuda_buffer buffers[] = {{walk.root, 0, root_bytes,
                                  READ | OMP2CUDA_HOLDS_POINTERS | walk.root_flags, 0,
                                  (size_t)root_bytes},
                                 {walk.sums, 0, walk.count * WORD, UPDATE | OMP2CUDA_INSIDE, 0, 0}};
    omp2cuda_value values[] = {{&walk.count, sizeof(long)},
                               {&span, sizeof(long)},
                               {&fan, sizeof(long)},
                               {&walk.first, sizeof(long)},
                               {&walk.width, sizeof(long)}};
    omp2cuda_step step = {WALK_KERNEL, {walk.count, 1, 1}, 0, -1};
    omp2cuda_variant variant = {walk.variant_flags, 1, &step};
    return omp2cuda_place(&(omp2cuda_launch){&site, 0, 2, 5, 1, buffers, values, &variant, NULL, 0,
                                             walk.sums ? READ : UPDATE,
                                             walk.hides_depth ? 0 : walk.depth, 1U << walk.depth});
}

#define assert_walks(...) g_assert_cmpint(run_walk((Walk){__VA_ARGS__}), ==, OMP2CUDA_RAN_ON_DEVICE)

static void *new_table(long count) {
    return new_words(count * POINTER / WORD);
}

static void assert_row(const unsigned *row, long width, long value) {
    omp2cuda_host_range(row, (size_t)width * WORD, READ);
    for (long j = 0; j < width; j++) g_assert_cmpuint(row[j], ==, value);
}

// The rows of two tables take turns in the heap.
static void test_many_rows(void) {
    enum { ROWS = 30000, WIDTH = 80 };
    unsigned **a = new_table(ROWS);
    unsigned **b = new_table(ROWS);
    for (long i = 0; i < ROWS; i++) {
        a[i] = new_words(WIDTH);
        b[i] = new_words(WIDTH);
    }
    assert_walks(a, ROWS, 2, .depth = 1);
    assert_walks(b, ROWS, 2, .depth = 1);
    forget_moves();
    assert_walks(a, ROWS, 2, .depth = 1);
    assert_walks(b, ROWS, 2, .depth = 1);
    omp2cuda_host_range(&a[7], POINTER, READ);
    assert_row(a[7], 1, 16);
    assert_moved(0, WORD);
    omp2cuda_host_range(a[9], WORD, UPDATE);
    a[9][0] += 5;
    assert_walks(a, ROWS, 2, .depth = 1);
    assert_moved(WORD, WORD);

    omp2cuda_host_all(READ);
    g_assert_cmpuint(a[9][0], ==, 35);
    for (long i = 0; i < ROWS; i++) {
        assert_row(a[i] + 1, 1, 3 * (i + 1));
        assert_row(b[i], 2, 2 * (i + 1));
        free(a[i]);
        free(b[i]);
    }
    free(a);
    free(b);
    g_assert_false(omp2cuda_resident());
}

static void test_pointers_just_outside(void) {
    enum { ROWS = 100, WIDTH = 3 };
    unsigned **before = new_table(ROWS);
    unsigned **past = new_table(ROWS);
    for (long i = 0; i < ROWS; i++) {
        before[i] = new_words(i == 0 ? 1 << 20 : WIDTH) - 1;
        past[i] = before[i] + 1 + WIDTH;
    }
    assert_walks(before, ROWS, WIDTH, 1, .depth = 1);
    assert_walks(past, ROWS, WIDTH, -WIDTH, .depth = 1);
    for (long i = 0; i < ROWS; i++) assert_row(before[i] + 1, WIDTH, 2 * (i + 1));
}

static void test_named_objects(void) {
    static unsigned small[2];
    omp2cuda_register_static(small, sizeof small, UPDATE);
    unsigned *large = new_words(1000);
    unsigned *rows[] = {small, NULL, large};
    assert_walks(rows, 3, 2, .depth = 1, .root_flags = OMP2CUDA_NAMED);
    g_assert_cmpuint(small[1]++, ==, 1);
    rows[0] = large;
    rows[1] = small;
    rows[2] = NULL;
    assert_walks(rows, 3, 2, .depth = 1, .root_flags = OMP2CUDA_NAMED);
    g_assert_cmpuint(small[1], ==, 4);
    assert_row(large, 2, 4);
}

static void test_unknown_memory(void) {
    static const unsigned constant[] = {5, 6};
    static unsigned unlisted[] = {7, 8};
    unsigned local[] = {9, 10};
    const unsigned *rows[] = {constant, unlisted, local};
    unsigned sums[3] = {0};
    assert_walks(rows + 2, 1, 2, .depth = 1, .root_flags = OMP2CUDA_NAMED);
    assert_walks(rows, 1, 2, .depth = 1, .sums = sums, .root_flags = OMP2CUDA_NAMED);
    g_assert_cmpuint(local[1], ==, 11);
    g_assert_cmpuint(sums[0], ==, 11);
}

static void test_declines(void) {
    enum { HUGE_BYTES = 64 << 20 };
    unsigned *known = new_words(1000);
    unsigned **rows = new_table(100);
    rows[0] = known;
    assert_walks(rows, 100, 2, .depth = 1);
    Walk walk = {rows, 100, 2, .depth = 1, .sums = known, .variant_flags = OMP2CUDA_NEEDS_DISJOINT};
    g_assert_cmpint(run_walk(walk), ==, OMP2CUDA_RUN_CPU);
    assert_walks(rows, 100, 2, .depth = 1);

    unsigned *unknown = mmap(NULL, HUGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(unknown, HUGE_BYTES, PROT_READ | PROT_WRITE);
    omp2cuda_host_range(&rows[1], POINTER, WRITE);
    rows[1] = unknown;
    g_assert_cmpint(run_walk((Walk){rows, 100, 2, .depth = 1}), ==, OMP2CUDA_RUN_CPU);
    g_assert_cmpuint(known[1], ==, 2);
    munmap(unknown, HUGE_BYTES);
}

// ---- A random program over trees of tables, beside a plain model of it

enum { TREES = 3, DEPTH = 3, LEAVES = 20 * FAN * FAN, WIDTH = 3, ROUNDS = 1500 };

typedef struct {
    unsigned ****root;
    unsigned model[LEAVES];
} Tree;

static long pick(long end) {
    return g_test_rand_int_range(0, (int)end);
}

static unsigned *new_row(void) {
    return new_words(WIDTH + (pick(30) ? pick(200) : pick(100000)));
}

static unsigned **link_to(const Tree *tree, long k) {
    unsigned ****top = &tree->root[k / FAN / FAN];
    omp2cuda_host_range(top, POINTER, READ);
    omp2cuda_host_range(&(*top)[k / FAN % FAN], POINTER, READ);
    unsigned **link = &(*top)[k / FAN % FAN][k % FAN];
    omp2cuda_host_range(link, POINTER, READ);
    return link;
}

static void plant(Tree *tree) {
    tree->root = new_table(LEAVES / FAN / FAN);
    for (long k = 0; k < LEAVES; k++) {
        if (k % (FAN * FAN) == 0) tree->root[k / FAN / FAN] = new_table(FAN);
        if (k % FAN == 0) tree->root[k / FAN / FAN][k / FAN % FAN] = new_table(FAN);
        *link_to(tree, k) = new_row();
    }
}

static void set_link(unsigned **link, unsigned *row) {
    omp2cuda_host_range(link, POINTER, WRITE);
    *link = row;
}

static void trade_rows(Tree *a, long i, Tree *b, long k) {
    unsigned *row = *link_to(a, i);
    unsigned value = a->model[i];
    set_link(link_to(a, i), *link_to(b, k));
    a->model[i] = b->model[k];
    set_link(link_to(b, k), row);
    b->model[k] = value;
}

static void replace_row(Tree *tree, long k) {
    unsigned *row = *link_to(tree, k);
    if (g_test_rand_bit()) {
        free(row);
        row = new_row();
        tree->model[k] = 0;
    } else {
        size_t more = (size_t)pick(300) * WORD;
        row = realloc(row, WIDTH * WORD + more); // NOLINT(bugprone-suspicious-realloc-usage)
        memset(row + WIDTH, 0, more);
    }
    set_link(link_to(tree, k), row);
}

static void add_on_device(Tree *tree) {
    long count = pick(3) ? LEAVES : 1 + pick(LEAVES);
    assert_walks(tree->root, count, WIDTH, .depth = DEPTH, .hides_depth = pick(8) == 0);
    for (long k = 0; k < count; k++) tree->model[k] += (unsigned)k + 1;
}

static void sum_on_device(const Tree *tree) {
    unsigned *sums = new_words(LEAVES);
    assert_walks(tree->root, LEAVES, WIDTH, .depth = DEPTH, .sums = sums);
    for (long k = 0; k < LEAVES; k++) assert_row(&sums[k], 1, WIDTH * tree->model[k]);
    free(sums);
}

static void add_on_host(Tree *tree, long k) {
    unsigned *row = *link_to(tree, k);
    omp2cuda_host_object(row, UPDATE);
    for (long j = 0; j < WIDTH; j++) row[j]++;
    tree->model[k]++;
}

static void take_random_step(Tree *tree, Tree *other) {
    long k = pick(LEAVES);
    switch (pick(9)) {
    case 0: trade_rows(tree, k, other, pick(LEAVES)); break;
    case 1: replace_row(tree, k); break;
    case 2: add_on_host(tree, k); break;
    case 3: sum_on_device(tree); break;
    case 4: assert_row(*link_to(tree, k), WIDTH, tree->model[k]); break;
    case 5: assert_on_device(.out = *link_to(tree, k), .count = 1, .keep = 1); break;
    case 6:
        if (pick(4) == 0) omp2cuda_host_all(g_test_rand_bit() ? READ : UPDATE);
        break;
    default: add_on_device(tree);
    }
}

static void test_random_program(void) {
    Tree trees[TREES] = {0};
    for (int i = 0; i < TREES; i++) plant(&trees[i]);
    for (int round = 0; round < ROUNDS; round++)
        take_random_step(&trees[pick(TREES)], &trees[pick(TREES)]);
    for (int i = 0; i < TREES; i++)
        for (long k = 0; k < LEAVES; k++)
            assert_row(*link_to(&trees[i], k), WIDTH, trees[i].model[k]);
}

static void test_with_threads(void) {
    IN_RERUN((omp2cuda_assume_threads(), test_random_program()));
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_passed();
}

void add_reach_tests(void) {
    g_test_add_func("/reach/many-rows", test_many_rows);
    g_test_add_func("/reach/pointers-just-outside", test_pointers_just_outside);
    g_test_add_func("/reach/named-objects", test_named_objects);
    g_test_add_func("/reach/unknown-memory", test_unknown_memory);
    g_test_add_func("/reach/declines", test_declines);
    g_test_add_func("/reach/random-program", test_random_program);
    g_test_add_func("/reach/with-threads", test_with_threads);
}
