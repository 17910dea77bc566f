// Launchers for the kernels of kernels.cu and kernels.cl, and what the runtime's tests share.
#pragma once

#include "rt/stats.h"

#include <glib.h>

enum { READ = OMP2CUDA_READ, WRITE = OMP2CUDA_WRITE, WORD = sizeof(unsigned) };
enum { MIX_KERNEL, SUM_KERNEL, FINISH_KERNEL, MEASURE_KERNEL, WALK_KERNEL };

extern omp2cuda_module test_module;
void load_test_module(void);

// out[i] = out[i] * keep + in[i] + i, for "count" values of i from "first".
typedef struct {
    unsigned *out;
    const unsigned *in; // or null
    long first, count;
    long stride; // 0 means 1
    unsigned keep;
    int out_flags, in_flags; // beside how each is used
    long overhang;           // words that the stated ranges stick out by, on each side
    int variant_flags;
    int repeats; // steps after the first
    double work;
    omp2cuda_site *site; // null for a plain one
} Mix;

// Runs it wherever the runtime says, and returns where.
omp2cuda_placement run_mix(Mix mix);
void mix_on_host(Mix mix);
unsigned long run_sum(const unsigned *in, long nx, long ny, long nz, omp2cuda_placement *where);

#define assert_on_device(...)                                                                      \
    g_assert_cmpint(run_mix((Mix){__VA_ARGS__}), ==, OMP2CUDA_RAN_ON_DEVICE)
#define assert_on_cpu(...) g_assert_cmpint(run_mix((Mix){__VA_ARGS__}), ==, OMP2CUDA_RUN_CPU)

// From calloc, as the program's own blocks are.
unsigned *new_words(long count);
// After a guard, each word must be its index times "factor".
void assert_multiples(const unsigned *words, long count, unsigned factor);
// Since the last call.
void assert_moved(unsigned long to_device, unsigned long to_host);
void forget_moves(void);

// Runs the current test again in a new process, with a variable set.
void rerun_with(const char *name, const char *value);
// For a test that does so: if this is the new process, runs the body, and that is all.
#define IN_RERUN(body)                                                                             \
    do {                                                                                           \
        if (g_test_subprocess()) {                                                                 \
            body;                                                                                  \
            return;                                                                                \
        }                                                                                          \
    } while (0)

void add_auto_tests(void);
void add_cache_tests(void);
void add_failure_tests(void);
void add_grid_tests(void);
void add_interposed_tests(void);
void add_model_tests(void);
void add_movement_tests(void);
void add_ranges_tests(void);
void add_reach_tests(void);
void add_settings_tests(void);
void add_threads_tests(void);
