// The part of CUDA C++ that generated kernels use, for g++. A module's threads take turns on one
// core, so plain operations are atomic.
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

namespace cuda_double {
#include "testsuite/cuda-double/machine.h"
}

#define __global__
#define __device__
#define __shared__ static
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

static cuda_double::Machine cuda_double_machine;
#define threadIdx cuda_double_machine.thread
#define blockIdx cuda_double_machine.block
#define blockDim cuda_double_machine.block_size
#define gridDim cuda_double_machine.grid_size

namespace cuda_double {

#define UNCHECKED __attribute__((no_sanitize("kernel-address")))

extern "C" __attribute__((visibility("hidden"))) const char __ehdr_start[], _end[];

// A kernel may touch allocated device memory, its stack, and its module's own data.
UNCHECKED static inline bool is_reachable(uintptr_t address) {
    const Machine &machine = cuda_double_machine;
    uintptr_t offset = address - machine.memory;
    if (offset < machine.memory_bytes) return machine.is_allocated[offset / GRANULE];
    return address - machine.stacks < machine.stack_bytes ||
           (address >= (uintptr_t)__ehdr_start && address < (uintptr_t)_end);
}

UNCHECKED static inline void check(void *first, size_t bytes) {
    if (!is_reachable((uintptr_t)first) || !is_reachable((uintptr_t)first + bytes - 1))
        cuda_double_machine.fault();
}

#define HOOK extern "C" UNCHECKED __attribute__((visibility("hidden"))) void
#define CHECK_ACCESSES(bytes)                                                                      \
    HOOK __asan_load##bytes##_noabort(void *first) {                                               \
        check(first, bytes);                                                                       \
    }                                                                                              \
    HOOK __asan_store##bytes##_noabort(void *first) {                                              \
        check(first, bytes);                                                                       \
    }
// clang-format off
CHECK_ACCESSES(1) CHECK_ACCESSES(2) CHECK_ACCESSES(4) CHECK_ACCESSES(8) CHECK_ACCESSES(16)
    // clang-format on
    HOOK __asan_loadN_noabort(void *first, long bytes) {
    check(first, bytes);
}
HOOK __asan_storeN_noabort(void *first, long bytes) {
    check(first, bytes);
}
HOOK __asan_handle_no_return() {}

template <auto kernel> struct Entry;
template <class... Parameters, void (*kernel)(Parameters...)> struct Entry<kernel> {
    static constexpr size_t sizes[] = {sizeof(Parameters)..., 0};
    template <size_t... index> UNCHECKED static void run(void **parameters) {
        kernel(*(Parameters *)parameters[index]...);
    }
    static constexpr KernelEntry entry = {run<__integer_pack(sizeof...(Parameters))...>, sizes,
                                          &cuda_double_machine};
};

#define DESCRIBE_KERNEL(name)                                                                      \
    extern "C" const auto cuda_double_kernel_##name = cuda_double::Entry<name>::entry;

} // namespace cuda_double

static inline void __syncthreads() {
    cuda_double_machine.barrier();
}

// The overloads are CUDA's, so that a call it rejects is rejected here.
#define SHUFFLE(type)                                                                              \
    static inline type __shfl_down_sync(unsigned mask, type value, unsigned distance) {            \
        union {                                                                                    \
            uint64_t bits;                                                                         \
            type value;                                                                            \
        } word = {0};                                                                              \
        word.value = value;                                                                        \
        word.bits = cuda_double_machine.shuffle_down(mask, word.bits, distance);                   \
        return word.value;                                                                         \
    }
// clang-format off
SHUFFLE(int) SHUFFLE(unsigned) SHUFFLE(long) SHUFFLE(unsigned long) SHUFFLE(long long)
SHUFFLE(unsigned long long) SHUFFLE(float) SHUFFLE(double)
// clang-format on

#define ATOMIC(type, name, update, ...)                                                            \
    static inline type name(type *place, __VA_ARGS__) {                                            \
        if ((uintptr_t)place % sizeof(type)) cuda_double_machine.fault();                          \
        type old = *place;                                                                         \
        *place = update;                                                                           \
        return old;                                                                                \
    }
#define INTEGER_ATOMICS(type)                                                                      \
    ATOMIC(type, atomicAdd, (unsigned long long)old + value, type value)                           \
    ATOMIC(type, atomicAnd, old &value, type value)                                                \
    ATOMIC(type, atomicOr, old | value, type value)                                                \
    ATOMIC(type, atomicXor, old ^ value, type value)                                               \
    ATOMIC(type, atomicExch, value, type value)                                                    \
    ATOMIC(type, atomicCAS, old == expected ? value : old, type expected, type value)
    // clang-format off
INTEGER_ATOMICS(int) INTEGER_ATOMICS(unsigned) INTEGER_ATOMICS(unsigned long long)
ATOMIC(float, atomicAdd, old + value, float value)
ATOMIC(double, atomicAdd, old + value, double value)
    // clang-format on

    static inline unsigned __float_as_uint(float x) {
    return __builtin_bit_cast(unsigned, x);
}
static inline float __uint_as_float(unsigned x) {
    return __builtin_bit_cast(float, x);
}
static inline long long __double_as_longlong(double x) {
    return __builtin_bit_cast(long long, x);
}
static inline double __longlong_as_double(long long x) {
    return __builtin_bit_cast(double, x);
}
static inline int __popc(unsigned x) {
    return __builtin_popcount(x);
}
static inline int __popcll(unsigned long long x) {
    return __builtin_popcountll(x);
}
static inline int __clz(int x) {
    return x ? __builtin_clz(x) : 32;
}
static inline int __clzll(long long x) {
    return x ? __builtin_clzll(x) : 64;
}
static inline int __ffs(int x) {
    return __builtin_ffs(x);
}
static inline int __ffsll(long long x) {
    return __builtin_ffsll(x);
}

// As in CUDA and unlike C, a float argument picks the float function.
#define UNARY(name)                                                                                \
    static inline float name(float x) {                                                            \
        return name##f(x);                                                                         \
    }                                                                                              \
    template <class X> static double name(X x) {                                                   \
        return name((double)x);                                                                    \
    }
#define BINARY(name)                                                                               \
    static inline float name(float x, float y) {                                                   \
        return name##f(x, y);                                                                      \
    }                                                                                              \
    template <class X, class Y> static double name(X x, Y y) {                                     \
        return name((double)x, (double)y);                                                         \
    }
// clang-format off
UNARY(sqrt) UNARY(cbrt) UNARY(exp) UNARY(exp2) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10)
UNARY(log1p) UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan) UNARY(sinh)
UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh) UNARY(erf) UNARY(erfc) UNARY(fabs)
UNARY(floor) UNARY(ceil) UNARY(round) UNARY(trunc) UNARY(rint) UNARY(tgamma) UNARY(lgamma)
BINARY(pow) BINARY(atan2) BINARY(hypot) BINARY(fmod) BINARY(fmin) BINARY(fmax) BINARY(copysign)
// clang-format on

// Kernels keep the user's names, which these must not capture.
#undef UNCHECKED
#undef HOOK
#undef CHECK_ACCESSES
#undef SHUFFLE
#undef ATOMIC
#undef INTEGER_ATOMICS
#undef UNARY
#undef BINARY
