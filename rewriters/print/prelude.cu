#define OMP2CUDA_INFINITY __uint_as_float(0x7f800000U)
#define OMP2CUDA_NAN __uint_as_float(0x7fc00000U)
#define OMP2CUDA_INLINE static __device__ inline
#define OMP2CUDA_GLOBAL

#define OMP2CUDA_AXIS(axis)                                                                        \
    OMP2CUDA_INLINE long omp2cuda_thread_##axis() {                                                \
        return (long)blockIdx.axis * blockDim.axis + threadIdx.axis;                               \
    }                                                                                              \
    OMP2CUDA_INLINE long omp2cuda_threads_##axis() {                                               \
        return (long)gridDim.axis * blockDim.axis;                                                 \
    }
OMP2CUDA_AXIS(x)
OMP2CUDA_AXIS(y)
OMP2CUDA_AXIS(z)

#define omp2cuda_isnan(x) ((int)isnan(x))
#define omp2cuda_isfinite(x) ((int)isfinite(x))
#define omp2cuda_signbit(x) ((int)signbit(x))
#define omp2cuda_popcount(x) __popcll(x)
#define omp2cuda_clz(x) __clz(x)
#define omp2cuda_clzl(x) __clzll(x)
#define omp2cuda_ctz(x) (__ffsll(x) - 1)
#define omp2cuda_float_bits(x) __float_as_uint(x)
#define omp2cuda_double_bits(x) __double_as_longlong(x)
#define omp2cuda_abs(x) ((int)omp2cuda_labs(x))
OMP2CUDA_INLINE long omp2cuda_labs(long x) {
    return x < 0 ? -x : x;
}
OMP2CUDA_INLINE int omp2cuda_isinf(double x) {
    return !isinf(x) ? 0 : x > 0 ? 1 : -1;
}

// Atomic operations return the old value.
#define OMP2CUDA_ATOMIC(name, operation)                                                           \
    OMP2CUDA_INLINE unsigned omp2cuda_##name##_u32(unsigned *at, unsigned value) {                 \
        return operation(at, value);                                                               \
    }                                                                                              \
    OMP2CUDA_INLINE unsigned long omp2cuda_##name##_u64(unsigned long *at, unsigned long value) {  \
        return operation((unsigned long long *)at, (unsigned long long)value);                     \
    }
OMP2CUDA_ATOMIC(add, atomicAdd)
OMP2CUDA_ATOMIC(and, atomicAnd)
OMP2CUDA_ATOMIC(or, atomicOr)
OMP2CUDA_ATOMIC(xor, atomicXor)
OMP2CUDA_ATOMIC(swap, atomicExch)
#define omp2cuda_add_float atomicAdd
#define omp2cuda_add_double atomicAdd
#define omp2cuda_cas_u32 atomicCAS
OMP2CUDA_INLINE unsigned long omp2cuda_cas_u64(void *at, unsigned long long old,
                                               unsigned long long value) {
    return atomicCAS((unsigned long long *)at, old, value);
}
OMP2CUDA_INLINE float omp2cuda_cas_float(float *at, float old, float value) {
    return __uint_as_float(atomicCAS((unsigned *)at, __float_as_uint(old), __float_as_uint(value)));
}
OMP2CUDA_INLINE double omp2cuda_cas_double(double *at, double old, double value) {
    return __longlong_as_double(
        omp2cuda_cas_u64(at, __double_as_longlong(old), __double_as_longlong(value)));
}
OMP2CUDA_INLINE unsigned omp2cuda_cas_part(void *at, unsigned mask, unsigned old, unsigned value) {
    unsigned byte = (unsigned long)at % 4, shift = 8 * byte, others = 0;
    for (;;) {
        unsigned seen = atomicCAS((unsigned *)((char *)at - byte), others | old << shift,
                                  others | value << shift);
        if ((seen & ~(mask << shift)) == others || (seen >> shift & mask) != old)
            return seen >> shift & mask;
        others = seen & ~(mask << shift);
    }
}
#define omp2cuda_cas_u8(at, old, value) (unsigned char)omp2cuda_cas_part(at, 0xff, old, value)
#define omp2cuda_cas_u16(at, old, value) (unsigned short)omp2cuda_cas_part(at, 0xffff, old, value)

// Combines the results of a block's threads, by shuffles within each warp.
template <class Result, Result combine(Result, Result)>
OMP2CUDA_INLINE void omp2cuda_reduce_block(Result result, Result *partials) {
    __shared__ Result warps[8];
    unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    for (int distance = 16; distance > 0; distance /= 2) {
        union {
            Result result;
            unsigned words[sizeof(Result) / 4];
        } other = {result};
        for (unsigned k = 0; k < sizeof(Result) / 4; k++)
            other.words[k] = __shfl_down_sync(0xffffffffU, other.words[k], distance);
        result = combine(result, other.result);
    }
    if (thread % 32 == 0) warps[thread / 32] = result;
    __syncthreads();
    if (thread != 0) return;
    for (unsigned k = 1; k < blockDim.x * blockDim.y * blockDim.z / 32; k++)
        result = combine(result, warps[k]);
    partials[((long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x] = result;
}
#define OMP2CUDA_REDUCE_GROUP(Result, combine, result, partials)                                   \
    omp2cuda_reduce_block<Result, combine>(result, partials)
