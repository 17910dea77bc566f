// What generated launchers and CPU loops are written in.
#ifndef OMP2CUDA_LOOPS_H
#define OMP2CUDA_LOOPS_H

#include "omp2cuda_launch.h"

int omp_get_num_threads(void);
int omp_get_max_threads(void);

OMP2CUDA_INLINE long omp2cuda_min(long a, long b) {
    return a < b ? a : b;
}

OMP2CUDA_INLINE long omp2cuda_max(long a, long b) {
    return a > b ? a : b;
}

// ---- The values that counters and offsets take

typedef struct {
    long low, high; // both included
    double runs;    // for a counter, about how often its loop's body runs; 0 if never
} omp2cuda_span;

// Bounds that overflow come from code that never runs with such values, so they may wrap.
OMP2CUDA_INLINE omp2cuda_span omp2cuda_plus(omp2cuda_span sum, long factor, omp2cuda_span counter) {
    unsigned long low = (unsigned long)factor * (factor < 0 ? counter.high : counter.low);
    unsigned long high = (unsigned long)factor * (factor < 0 ? counter.low : counter.high);
    return (omp2cuda_span){(long)(sum.low + low), (long)(sum.high + high), 1};
}

OMP2CUDA_INLINE omp2cuda_span omp2cuda_between(long low, long high) {
    return (omp2cuda_span){low, high, 1};
}

OMP2CUDA_INLINE omp2cuda_span omp2cuda_just(long value) {
    return omp2cuda_between(value, value);
}

OMP2CUDA_INLINE omp2cuda_span omp2cuda_counter(double outer_runs, omp2cuda_span low,
                                               omp2cuda_span high, long step) {
    // Where bounds vary, an average run goes from the middle of one to the middle of the other.
    double trips = ((double)high.low + (double)high.high - (double)low.low - (double)low.high) / 2;
    double runs =
        high.high < low.low ? 0 : outer_runs * ((trips > 0 ? trips / (double)step : 0) + 1);
    return (omp2cuda_span){low.low, high.high, runs};
}

// Widens a range of bytes, which starts empty, by accesses that happen if "runs" is not 0.
OMP2CUDA_INLINE omp2cuda_span omp2cuda_cover(omp2cuda_span all, double runs, omp2cuda_span bytes) {
    if (runs == 0) return all;
    if (all.runs == 0) return bytes;
    return omp2cuda_between(omp2cuda_min(all.low, bytes.low), omp2cuda_max(all.high, bytes.high));
}

// A counter's values behind a test. Where none pass, the result is some nearby value.
OMP2CUDA_INLINE omp2cuda_span omp2cuda_at_least(omp2cuda_span counter, long bound) {
    return omp2cuda_between(omp2cuda_min(omp2cuda_max(counter.low, bound), counter.high),
                            counter.high);
}

OMP2CUDA_INLINE omp2cuda_span omp2cuda_at_most(omp2cuda_span counter, long bound) {
    return omp2cuda_between(counter.low,
                            omp2cuda_max(omp2cuda_min(counter.high, bound), counter.low));
}

OMP2CUDA_INLINE omp2cuda_span omp2cuda_other_than(omp2cuda_span counter, long value) {
    return value == counter.low    ? omp2cuda_at_least(counter, value + 1)
           : value == counter.high ? omp2cuda_at_most(counter, value - 1)
                                   : counter;
}

#define OMP2CUDA_NOTHING ((omp2cuda_span){0, -1, 0})

OMP2CUDA_INLINE long omp2cuda_length(omp2cuda_span span) {
    return span.high - span.low + 1;
}

// 32-bit arithmetic has not wrapped. A slightly negative unsigned subscript can only stand behind
// a test that keeps it from being used.
OMP2CUDA_INLINE int omp2cuda_fits(double runs, omp2cuda_span value, int is_signed) {
    return runs == 0 ||
           (value.low >= -0x80000000L && value.high <= (is_signed ? 0x7fffffffL : 0xffffffffL));
}

// ---- Dealing iterations out to a team

// Below this much work, starting a team costs more than it saves.
#define OMP2CUDA_TEAM_WORK 4000

typedef struct {
    long count, unit; // iterations in all, and in each of what pieces are made of
    long pieces;
    long size, longer; // units in a piece, and how many pieces have one more
} omp2cuda_cut;

// With no chunk, each thread gets the piece that a static schedule gives it.
OMP2CUDA_INLINE omp2cuda_cut omp2cuda_cut_loop(long count, long unit, long chunk, long per_thread) {
    long threads = omp_get_num_threads(), units = (count + unit - 1) / unit;
    if (chunk <= 0) return (omp2cuda_cut){count, unit, threads, units / threads, units % threads};
    long size =
        omp2cuda_max((chunk + unit - 1) / unit, per_thread ? units / threads / per_thread : 1);
    return (omp2cuda_cut){count, unit, (units + size - 1) / size, size, 0};
}

OMP2CUDA_INLINE long omp2cuda_piece_start(omp2cuda_cut cut, long piece) {
    return omp2cuda_min((piece * cut.size + omp2cuda_min(piece, cut.longer)) * cut.unit, cut.count);
}

// ---- Vectors and tiles

// Inlining a loop's function would lose what "restrict" says.
#define OMP2CUDA_APART __attribute__((noinline))
// The choice between clones is made before a sanitizer has started.
#if defined(__x86_64__) && !defined(__AVX2__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define OMP2CUDA_WIDER_TOO __attribute__((target_clones("avx2", "default")))
#else
#define OMP2CUDA_WIDER_TOO OMP2CUDA_APART
#endif

// A tile is four vectors across where there are 32 registers, else two. Clang would unroll the loop
// over its lanes before vectorising it, unless it is told their number; that must be a constant.
#if defined(__clang__)
#ifdef __AVX512VL__
#define omp2cuda_tile_bytes(vector_bytes) 256
#else
#define omp2cuda_tile_bytes(vector_bytes) 64
#endif
#define OMP2CUDA_PRAGMA(text) _Pragma(#text)
#define OMP2CUDA_WHOLE_TILE(element_bytes)                                                         \
    OMP2CUDA_PRAGMA(clang loop unroll(disable) vectorize(assume_safety)                            \
                        vectorize_width(omp2cuda_tile_bytes(0) / element_bytes))
#else
#ifdef __aarch64__
#define omp2cuda_tile_bytes(vector_bytes) (4 * (vector_bytes))
#else
#define omp2cuda_tile_bytes(vector_bytes) (((vector_bytes) == 64 ? 4 : 2) * (vector_bytes))
#endif
#define OMP2CUDA_WHOLE_TILE(element_bytes) _Pragma("omp simd")
#endif

// A tiled loop is built for each width of vector that a machine running it might have. None of
// them fuses a multiply and an add unless the user's flags allow that.
#if defined(__x86_64__) && defined(__clang__)
#define OMP2CUDA_AVX512                                                                            \
    __attribute__((target("avx512f,avx512vl,avx512dq,avx512bw"), min_vector_width(512)))
#elif defined(__x86_64__)
#define OMP2CUDA_AVX512                                                                            \
    __attribute__((target("avx512f,avx512vl,avx512dq,avx512bw,prefer-vector-width=512")))
#endif

#define OMP2CUDA_LIST(...) __VA_ARGS__
#define OMP2CUDA_AT_WIDTH(attribute, Result, name, bytes, parameters, arguments)                   \
    attribute __attribute__((noinline, flatten)) static Result name##_##bytes parameters {         \
        return name##_any(bytes, OMP2CUDA_LIST arguments);                                         \
    }

#if !defined(__x86_64__)
#define omp2cuda_vector_bytes() 16
#define OMP2CUDA_EACH_WIDTH(Result, name, parameters, arguments)                                   \
    OMP2CUDA_AT_WIDTH(, Result, name, 16, parameters, arguments)
#define OMP2CUDA_WIDEST(name) name##_16
#elif defined(__AVX512VL__)
#define omp2cuda_vector_bytes() 64
#define OMP2CUDA_EACH_WIDTH(Result, name, parameters, arguments)                                   \
    OMP2CUDA_AT_WIDTH(OMP2CUDA_AVX512, Result, name, 64, parameters, arguments)
#define OMP2CUDA_WIDEST(name) name##_64
#else
#define omp2cuda_vector_bytes()                                                                    \
    (__builtin_cpu_supports("avx512vl") ? 64 : __builtin_cpu_supports("avx2") ? 32 : 16)
#define OMP2CUDA_EACH_WIDTH(Result, name, parameters, arguments)                                   \
    OMP2CUDA_AT_WIDTH(OMP2CUDA_AVX512, Result, name, 64, parameters, arguments)                    \
    OMP2CUDA_AT_WIDTH(__attribute__((target("avx2"))), Result, name, 32, parameters, arguments)    \
    OMP2CUDA_AT_WIDTH(, Result, name, 16, parameters, arguments)
#define OMP2CUDA_WIDEST(name)                                                                      \
    (omp2cuda_vector_bytes() == 64   ? name##_64                                                   \
     : omp2cuda_vector_bytes() == 32 ? name##_32                                                   \
                                     : name##_16)
#endif

// The first line holds the block's own address.
__attribute__((malloc, unused)) static unsigned char *omp2cuda_new_panels(long bytes) {
    void *block = __builtin_malloc(bytes + 128);
    if (!block) return 0;
    void **panels = (void **)(((unsigned long)block + 128) & -64UL);
    panels[-1] = block;
    return (unsigned char *)panels;
}

OMP2CUDA_INLINE void omp2cuda_free_panels(unsigned char *panels) {
    __builtin_free(((void **)panels)[-1]);
}

// ---- Error paths. The C library's own headers would bring in names that users' variables may
// have.

#define omp2cuda_failure_record()                                                                  \
    ({                                                                                             \
        static long omp2cuda_words[OMP2CUDA_SMALL_OBJECT / sizeof(long)];                          \
        omp2cuda_words;                                                                            \
    })

#pragma GCC visibility push(default)
extern void *omp2cuda_libc_stdout __asm__("stdout"), *omp2cuda_libc_stderr __asm__("stderr");
int omp2cuda_libc_printf(const char *format, ...) __asm__("printf");
int omp2cuda_libc_fprintf(void *file, const char *format, ...) __asm__("fprintf");
int omp2cuda_libc_puts(const char *text) __asm__("puts");
int omp2cuda_libc_fputs(const char *text, void *file) __asm__("fputs");
int omp2cuda_libc_fflush(void *file) __asm__("fflush");
_Noreturn void omp2cuda_libc_exit(int status) __asm__("exit");
_Noreturn void omp2cuda_libc__exit(int status) __asm__("_exit");
_Noreturn void omp2cuda_libc__Exit(int status) __asm__("_Exit");
_Noreturn void omp2cuda_libc_abort(void) __asm__("abort");
_Noreturn void omp2cuda_libc___assert_fail(const char *test, const char *file, unsigned line,
                                           const char *function) __asm__("__assert_fail");
#pragma GCC visibility pop

// ---- What the device preludes supply, for the CPU

int omp_get_num_teams(void);
int omp_get_team_num(void);

#define omp2cuda_reach(segments, address) ((unsigned char *)(address))

#define OMP2CUDA_INFINITY __builtin_inf()
#define OMP2CUDA_NAN __builtin_nan("")

#define omp2cuda_stack_pool(bytes) ((unsigned char *)__builtin_alloca(bytes))
#define omp2cuda_pooled(pool, offset) ((pool) + (offset))

// GCC would call the library for these, which also keeps a loop from being vectorised.
#define OMP2CUDA_CHOICE(name, Real, test)                                                          \
    OMP2CUDA_INLINE Real omp2cuda_##name(Real a, Real b) {                                         \
        Real chosen = a test b ? a : b;                                                            \
        return __builtin_isnan(b) ? a : chosen;                                                    \
    }
OMP2CUDA_CHOICE(fmin, double, <)
OMP2CUDA_CHOICE(fmax, double, >)
OMP2CUDA_CHOICE(fminf, float, <)
OMP2CUDA_CHOICE(fmaxf, float, >)

#define omp2cuda_isnan __builtin_isnan
#define omp2cuda_isinf __builtin_isinf_sign
#define omp2cuda_isfinite __builtin_isfinite
#define omp2cuda_signbit __builtin_signbit
#define omp2cuda_abs __builtin_abs
#define omp2cuda_labs __builtin_labs
#define omp2cuda_popcount __builtin_popcountl
#define omp2cuda_clz __builtin_clz
#define omp2cuda_clzl __builtin_clzl
#define omp2cuda_ctz __builtin_ctzl

#define OMP2CUDA_CAS(name, Type)                                                                   \
    OMP2CUDA_INLINE Type omp2cuda_cas_##name(Type *at, Type old, Type value) {                     \
        __atomic_compare_exchange(at, &old, &value, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);        \
        return old;                                                                                \
    }
OMP2CUDA_CAS(u8, unsigned char)
OMP2CUDA_CAS(u16, unsigned short)
OMP2CUDA_CAS(u32, unsigned)
OMP2CUDA_CAS(u64, unsigned long)
OMP2CUDA_CAS(float, float)
OMP2CUDA_CAS(double, double)

#define OMP2CUDA_REAL(Real, Word)                                                                  \
    OMP2CUDA_INLINE Word omp2cuda_##Real##_bits(Real value) {                                      \
        return (union {                                                                            \
                   Real real;                                                                      \
                   Word word;                                                                      \
               }){value}                                                                           \
            .word;                                                                                 \
    }                                                                                              \
    OMP2CUDA_INLINE Real omp2cuda_add_##Real(Real *at, Real value) {                               \
        Real old, sum;                                                                             \
        __atomic_load(at, &old, __ATOMIC_RELAXED);                                                 \
        do sum = old + value;                                                                      \
        while (!__atomic_compare_exchange(at, &old, &sum, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)); \
        return old;                                                                                \
    }
OMP2CUDA_REAL(float, unsigned)
OMP2CUDA_REAL(double, unsigned long)

#define omp2cuda_add_u32(at, value) __atomic_fetch_add(at, value, __ATOMIC_RELAXED)
#define omp2cuda_and_u32(at, value) __atomic_fetch_and(at, value, __ATOMIC_RELAXED)
#define omp2cuda_or_u32(at, value) __atomic_fetch_or(at, value, __ATOMIC_RELAXED)
#define omp2cuda_xor_u32(at, value) __atomic_fetch_xor(at, value, __ATOMIC_RELAXED)
#define omp2cuda_swap_u32(at, value) __atomic_exchange_n(at, value, __ATOMIC_RELAXED)
#define omp2cuda_add_u64 omp2cuda_add_u32
#define omp2cuda_and_u64 omp2cuda_and_u32
#define omp2cuda_or_u64 omp2cuda_or_u32
#define omp2cuda_xor_u64 omp2cuda_xor_u32
#define omp2cuda_swap_u64 omp2cuda_swap_u32

#endif
