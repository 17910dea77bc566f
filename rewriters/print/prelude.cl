#define OMP2CUDA_INFINITY INFINITY
#define OMP2CUDA_NAN as_float(0x7fc00000U)
#define OMP2CUDA_INLINE static inline
#define OMP2CUDA_GLOBAL __global

#define omp2cuda_thread_x() ((long)get_global_id(0))
#define omp2cuda_thread_y() ((long)get_global_id(1))
#define omp2cuda_thread_z() ((long)get_global_id(2))
#define omp2cuda_threads_x() ((long)get_global_size(0))
#define omp2cuda_threads_y() ((long)get_global_size(1))
#define omp2cuda_threads_z() ((long)get_global_size(2))

#define omp2cuda_isnan(x) isnan(x)
#define omp2cuda_isfinite(x) isfinite(x)
#define omp2cuda_signbit(x) signbit(x)
#define omp2cuda_float_bits(x) as_uint(x)
static inline int omp2cuda_abs(int x) {
    return abs(x);
}
static inline long omp2cuda_labs(long x) {
    return abs(x);
}
static inline int omp2cuda_popcount(ulong x) {
    return popcount(x);
}
static inline int omp2cuda_clz(uint x) {
    return clz(x);
}
static inline int omp2cuda_clzl(ulong x) {
    return clz(x);
}
static inline int omp2cuda_ctz(ulong x) {
    return popcount((x & -x) - 1);
}

// Atomic operations return the old value.
#define omp2cuda_add_u32 atomic_add
#define omp2cuda_and_u32 atomic_and
#define omp2cuda_or_u32 atomic_or
#define omp2cuda_xor_u32 atomic_xor
#define omp2cuda_swap_u32 atomic_xchg
#define omp2cuda_cas_u32 atomic_cmpxchg
#define OMP2CUDA_REAL_ATOMICS(Real, Word, exchange)                                                \
    static inline Real omp2cuda_cas_##Real(__global Real *at, Real old, Real value) {              \
        return as_##Real(exchange((__global Word *)at, as_##Word(old), as_##Word(value)));         \
    }                                                                                              \
    static inline Real omp2cuda_add_##Real(__global Real *at, Real value) {                        \
        for (Real old = 0, seen;; old = seen) {                                                    \
            seen = omp2cuda_cas_##Real(at, old, old + value);                                      \
            if (as_##Word(seen) == as_##Word(old)) return old;                                     \
        }                                                                                          \
    }
OMP2CUDA_REAL_ATOMICS(float, uint, atomic_cmpxchg)
static inline uint omp2cuda_cas_part(__global void *at, uint mask, uint old, uint value) {
    uint byte = (size_t)at % 4, shift = 8 * byte, others = 0;
    for (;;) {
        uint seen = atomic_cmpxchg((__global uint *)((__global char *)at - byte),
                                   others | old << shift, others | value << shift);
        if ((seen & ~(mask << shift)) == others || (seen >> shift & mask) != old)
            return seen >> shift & mask;
        others = seen & ~(mask << shift);
    }
}
#define omp2cuda_cas_u8(at, old, value) (uchar) omp2cuda_cas_part(at, 0xff, old, value)
#define omp2cuda_cas_u16(at, old, value) (ushort) omp2cuda_cas_part(at, 0xffff, old, value)

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define omp2cuda_add_u64 atom_add
#define omp2cuda_swap_u64 atom_xchg
#define omp2cuda_cas_u64 atom_cmpxchg
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define omp2cuda_and_u64 atom_and
#define omp2cuda_or_u64 atom_or
#define omp2cuda_xor_u64 atom_xor
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define omp2cuda_double_bits(x) as_ulong(x)
static inline int omp2cuda_isinf(double x) {
    return !isinf(x) ? 0 : x > 0 ? 1 : -1;
}
#ifdef cl_khr_int64_base_atomics
OMP2CUDA_REAL_ATOMICS(double, ulong, atom_cmpxchg)
#endif
#endif

static inline size_t omp2cuda_group_size(void) {
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}
static inline size_t omp2cuda_place_in_group(void) {
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
           get_local_id(0);
}
static inline size_t omp2cuda_group(void) {
    return (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) +
           get_group_id(0);
}

// Combines the results of a group's threads, 64 at a time, so that large ones fit local memory.
#define OMP2CUDA_REDUCE_GROUP(Result, combine, result, partials)                                   \
    __local Result omp2cuda_slots[64];                                                             \
    size_t omp2cuda_me = omp2cuda_place_in_group();                                                \
    if (omp2cuda_me < 64) omp2cuda_slots[omp2cuda_me] = result;                                    \
    for (size_t omp2cuda_turn = 1; omp2cuda_turn < 4; omp2cuda_turn++) {                           \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (omp2cuda_me / 64 == omp2cuda_turn)                                                     \
            omp2cuda_slots[omp2cuda_me % 64] = combine(omp2cuda_slots[omp2cuda_me % 64], result);  \
    }                                                                                              \
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                           \
    if (omp2cuda_me == 0) {                                                                        \
        result = omp2cuda_slots[0];                                                                \
        for (size_t omp2cuda_at = 1; omp2cuda_at < 64 && omp2cuda_at < omp2cuda_group_size();      \
             omp2cuda_at++)                                                                        \
            result = combine(result, omp2cuda_slots[omp2cuda_at]);                                 \
        partials[omp2cuda_group()] = result;                                                       \
    }
