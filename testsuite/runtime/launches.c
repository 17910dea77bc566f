#include "testsuite/runtime/launches.h"

#include <stdlib.h>

enum { MAX_STEPS = 4 };

static const char *const kernel_names[] = {"mix_words", "sum", "finish_sum", "measure", "walk"};
omp2cuda_module test_module = {.kernel_count = G_N_ELEMENTS(kernel_names),
                               .kernel_names = kernel_names};

static char *read_file(const char *path) {
    char *contents = NULL;
    g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
    return contents;
}

void load_test_module(void) {
    test_module.cuda_image = (const unsigned char *)read_file(CUDA_IMAGE);
    test_module.opencl_source = read_file(OPENCL_SOURCE);
}

static void mix_word(Mix mix, long k) {
    long i = mix.first + k * MAX(mix.stride, 1);
    mix.out[i] = (mix.keep ? mix.out[i] * mix.keep : 0) + (mix.in ? mix.in[i] : 0) + (unsigned)i;
}

void mix_on_host(Mix mix) {
    for (int step = 0; step <= mix.repeats; step++)
        if (mix.site && (mix.site->flags & OMP2CUDA_IN_TEAM)) {
#pragma omp for
            for (long k = 0; k < mix.count; k++) mix_word(mix, k);
        } else {
            for (long k = 0; k < mix.count; k++) mix_word(mix, k);
        }
}

omp2cuda_placement run_mix(Mix mix) {
    static omp2cuda_site plain_site = {"mix.c", 12, OMP2CUDA_HAS_CPU, &test_module, NULL};
    long stride = MAX(mix.stride, 1);
    long begin = (mix.first - mix.overhang) * WORD;
    long end = (mix.first + (mix.count - 1) * stride + 1 + mix.overhang) * WORD;
    omp2cuda_buffer buffers[] = {
        {mix.out, begin, end, mix.out_flags | WRITE | (mix.keep ? READ : 0), 0, (size_t)end},
        {mix.in, begin, end, mix.in_flags | READ, 0, (size_t)end},
    };
    omp2cuda_value values[] = {{&mix.first, sizeof(long)},
                               {&mix.count, sizeof(long)},
                               {&stride, sizeof(long)},
                               {&mix.keep, sizeof(unsigned)}};
    omp2cuda_step steps[MAX_STEPS];
    for (int i = 0; i < MAX_STEPS; i++)
        steps[i] = (omp2cuda_step){MIX_KERNEL, {mix.count, 1, 1}, 0, -1};
    omp2cuda_variant variants[] = {{0, 0, NULL}, {mix.variant_flags, mix.repeats + 1, steps}};
    omp2cuda_placement where =
        omp2cuda_place(&(omp2cuda_launch){mix.site ? mix.site : &plain_site, mix.work, 2, 4, 2,
                                          buffers, values, variants, NULL, 0, 0, 0, 0});
    if (where != OMP2CUDA_RAN_ON_DEVICE) {
        mix_on_host(mix);
        omp2cuda_loop_done();
    }
    return where;
}

unsigned long run_sum(const unsigned *in, long nx, long ny, long nz, omp2cuda_placement *where) {
    static omp2cuda_site site = {"sum.c", 34, OMP2CUDA_HAS_CPU, &test_module, NULL};
    unsigned long total = 0;
    omp2cuda_buffer buffer = {in, 0, nx * ny * nz * WORD, READ | OMP2CUDA_INSIDE, 0, 0};
    omp2cuda_value values[] = {{&nx, sizeof nx}, {&ny, sizeof ny}, {&nz, sizeof nz}};
    omp2cuda_step step = {SUM_KERNEL, {nx, ny, nz}, sizeof total, FINISH_KERNEL};
    omp2cuda_variant variant = {0, 1, &step};
    *where = omp2cuda_place(&(omp2cuda_launch){&site, 0, 1, 3, 1, &buffer, values, &variant, &total,
                                               sizeof total, 0, 0, 0});
    if (*where != OMP2CUDA_RAN_ON_DEVICE) {
        for (long i = 0; i < nx * ny * nz; i++) total += in[i];
        omp2cuda_loop_done();
    }
    return total;
}

unsigned *new_words(long count) {
    unsigned *words = calloc((size_t)count, WORD);
    g_assert_nonnull(words);
    return words;
}

void assert_multiples(const unsigned *words, long count, unsigned factor) {
    omp2cuda_host_range(words, (size_t)count * WORD, READ);
    for (long i = 0; i < count; i++) g_assert_cmpuint(words[i], ==, (unsigned)i * factor);
}

static Totals earlier;

void forget_moves(void) {
    earlier = omp2cuda_totals;
}

void assert_moved(unsigned long to_device, unsigned long to_host) {
    g_assert_cmpuint(omp2cuda_totals.bytes_to_device - earlier.bytes_to_device, ==, to_device);
    g_assert_cmpuint(omp2cuda_totals.bytes_to_host - earlier.bytes_to_host, ==, to_host);
    forget_moves();
}

void rerun_with(const char *name, const char *value) {
    g_autofree char *before = g_strdup(g_getenv(name));
    g_setenv(name, value, TRUE);
    g_test_trap_subprocess(NULL, 0, 0);
    if (before)
        g_setenv(name, before, TRUE);
    else
        g_unsetenv(name);
}
