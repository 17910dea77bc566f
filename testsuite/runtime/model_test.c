// A random program of launches, guarded host code and frees, run beside a plain model of it.
#include "testsuite/runtime/launches.h"

#include <stdlib.h>
#include <string.h>

enum { ARRAYS = 8, MAX_WORDS = 3000, ROUNDS = 6000 };

typedef struct {
    unsigned *words;
    long count;
    unsigned model[MAX_WORDS];
} Array;

// The first three lie side by side in here, and the middle one is small.
static unsigned statics[1000 + 16 + 1000];
// The next is never entered in the table. The rest are on the heap.
static unsigned unlisted[3 * MAX_WORDS];
enum { FIRST_HEAP_ARRAY = 4 };
static Array arrays[ARRAYS];

static long pick(long begin, long end) {
    return g_test_rand_int_range((int)begin, (int)end);
}

static bool needs_guards(const Array *array) {
    return array->count * WORD > OMP2CUDA_SMALL_OBJECT;
}

static void guard(const Array *array, long first, long count, int use) {
    if (!needs_guards(array)) return;
    long kind = pick(0, 20);
    if (kind == 0)
        omp2cuda_host_all(use);
    else if (kind < 6)
        omp2cuda_host_object(array->words + pick(0, array->count), use);
    else
        omp2cuda_host_range(array->words + first, (size_t)count * WORD, use);
}

static void access_on_host(Array *array, bool writes) {
    long first = pick(0, array->count);
    long count = g_test_rand_bit() ? 1 : pick(0, array->count - first + 1);
    guard(array, first, count, writes ? WRITE : READ);
    for (long i = first; i < first + count; i++) {
        g_assert_cmpuint(array->words[i], ==, array->model[i]);
        if (writes) array->model[i] = ++array->words[i];
    }
}

static long random_count(void) {
    return pick(0, 3) ? pick(1, MAX_WORDS) : pick(1, 70);
}

static void reallocate(Array *array) {
    long count = random_count();
    long kept = 0;
    // Where releases are not seen, the guard before the call is all that there is.
    if (g_test_rand_bit()) {
        if (omp2cuda_may_miss_releases() || g_test_rand_bit()) omp2cuda_host_frees(array->words);
        free(array->words);
        array->words = NULL;
    } else {
        if (omp2cuda_may_miss_releases()) omp2cuda_host_object(array->words, WRITE);
        kept = MIN(count, array->count);
    }
    unsigned *words = realloc(array->words, (size_t)count * WORD);
    g_assert_nonnull(words);
    for (long i = kept; i < count; i++) words[i] = array->model[i] = (unsigned)g_test_rand_int();
    array->words = words;
    array->count = count;
}

static int random_bound(const Mix *mix) {
    if (pick(0, 3) == 0) return OMP2CUDA_UNBOUNDED;
    return mix->overhang == 0 && g_test_rand_bit() ? OMP2CUDA_INSIDE : 0;
}

// The base that the kernel gets is inside the array, one before it, or one past its end.
static long random_base(const Array *array) {
    long bases[] = {0, 0, -1, array->count, pick(0, array->count)};
    return bases[pick(0, G_N_ELEMENTS(bases))];
}

static bool launch(Array *out, const Array *in) {
    long words = MIN(out->count, in->count);
    long first = g_test_rand_bit() ? 0 : pick(0, words);
    long base = random_base(words == out->count ? out : in);

    Mix mix = {.out = out->words + base,
               .in = in->words + base,
               .first = first - base,
               .stride = pick(1, 3),
               .keep = pick(0, 4),
               .overhang = pick(0, 3) ? 0 : pick(1, 9),
               .repeats = pick(0, 2)};
    mix.count = pick(1, (words - first + mix.stride - 1) / mix.stride + 1);
    mix.out_flags = random_bound(&mix);
    mix.in_flags = random_bound(&mix);
    if (mix.out_flags == OMP2CUDA_INSIDE && mix.stride == 1) mix.out_flags |= OMP2CUDA_DENSE;
    bool is_on_device = run_mix(mix) == OMP2CUDA_RAN_ON_DEVICE;
    mix.out = out->model + base;
    mix.in = in->model + base;
    mix_on_host(mix);
    return is_on_device;
}

static void check_sum(const Array *array) {
    long ny = pick(1, MIN(array->count, 20) + 1);
    long nz = pick(1, MIN(array->count / ny, 20) + 1);
    long nx = array->count / ny / nz;
    unsigned long expected = 0;
    for (long i = 0; i < nx * ny * nz; i++) expected += array->model[i];
    omp2cuda_placement where;
    g_assert_cmpuint(run_sum(array->words, nx, ny, nz, &where), ==, expected);
}

static void set_up_arrays(void) {
    arrays[0] = (Array){.words = statics, .count = 1000};
    arrays[1] = (Array){.words = statics + 1000, .count = 16};
    arrays[2] = (Array){.words = statics + 1016, .count = 1000};
    for (int i = 0; i < 3; i++)
        omp2cuda_register_static(arrays[i].words, (size_t)arrays[i].count * WORD, READ | WRITE);
    arrays[3] = (Array){.words = unlisted + MAX_WORDS, .count = MAX_WORDS};
    for (int i = FIRST_HEAP_ARRAY; i < ARRAYS; i++) reallocate(&arrays[i]);
}

static void test_random_program(void) {
    set_up_arrays();
    long launches = 0;
    long on_device = 0;
    for (int round = 0; round < ROUNDS; round++) {
        Array *array = &arrays[pick(0, ARRAYS)];
        long action = pick(0, 20);
        if (action < 10) {
            launches++;
            on_device += launch(array, &arrays[pick(0, ARRAYS)]);
        } else if (action < 17) {
            access_on_host(array, g_test_rand_bit());
        } else if (action < 18) {
            check_sum(array);
        } else {
            reallocate(&arrays[pick(FIRST_HEAP_ARRAY, ARRAYS)]);
        }
    }
    omp2cuda_host_all(READ | WRITE);
    g_assert_false(omp2cuda_resident());
    for (const Array *array = arrays; array < arrays + ARRAYS; array++)
        g_assert_cmpmem(array->words, array->count * WORD, array->model, array->count * WORD);
    g_assert_cmpint(on_device, >, launches / 2);
}

void add_model_tests(void) {
    g_test_add_func("/model/random-program", test_random_program);
}
