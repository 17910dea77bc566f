// Kernels in the form that the translator prints. kernels.cl has the same ones.
#define STRIDE(i, count, axis)                                                                     \
    for (long i = (long)blockIdx.axis * blockDim.axis + threadIdx.axis; i < (count);               \
         i += (long)gridDim.axis * blockDim.axis)

static __device__ unsigned rank_in_group() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

static __device__ unsigned long group_total(unsigned long mine) {
    __shared__ unsigned long warps[8];
    for (int distance = 16; distance > 0; distance /= 2)
        mine += __shfl_down_sync(~0u, mine, distance);
    if (rank_in_group() % 32 == 0) warps[rank_in_group() / 32] = mine;
    __syncthreads();
    unsigned long total = 0;
    for (unsigned w = 0; w < blockDim.x * blockDim.y * blockDim.z / 32; w++) total += warps[w];
    return total;
}

extern "C" __global__ void __launch_bounds__(256)
    mix_words(unsigned *out, const unsigned *in, long first, long count, long stride, unsigned keep,
              char *partials, char *pool) {
    STRIDE(k, count, x) {
        long i = first + k * stride;
        out[i] = (keep ? out[i] * keep : 0) + (in ? in[i] : 0) + (unsigned)i;
    }
}

extern "C" __global__ void __launch_bounds__(256)
    sum(const unsigned *in, long nx, long ny, long nz, unsigned long *partials,
        unsigned long *pool) {
    unsigned group = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    unsigned long *mine = pool + group * blockDim.x * blockDim.y * blockDim.z + rank_in_group();
    *mine = 0;
    STRIDE(z, nz, z) STRIDE(y, ny, y) STRIDE(x, nx, x) *mine += in[(z * ny + y) * nx + x];
    unsigned long total = group_total(*mine);
    if (rank_in_group() == 0) partials[group] = total;
}

extern "C" __global__ void __launch_bounds__(256) finish_sum(unsigned long *partials, int groups) {
    unsigned long mine = 0;
    STRIDE(i, groups, x) mine += partials[i];
    unsigned long total = group_total(mine);
    if (threadIdx.x == 0) partials[0] = total;
}

extern "C" __global__ void __launch_bounds__(256)
    measure(unsigned *out, const unsigned *from, const unsigned *to, char *partials, char *pool) {
    out[0] = to - from;
    out[1] = (unsigned long)from % 128;
}

static __device__ char *reach(char *table, unsigned long pointer) {
    unsigned long *words = (unsigned long *)table;
    unsigned long segment = words[0];
    while (segment > 1 && words[3 * segment] > pointer) segment--;
    return pointer ? table + (pointer + words[3 * segment + 2]) : 0;
}

extern "C" __global__ void __launch_bounds__(256)
    walk(unsigned *root, unsigned *sums, char *segments, long count, long first_span, long fan,
         long first, long width, char *partials, char *pool) {
    STRIDE(k, count, x) {
        char *at = (char *)root;
        for (long span = first_span, rest = k; span > 0 && at; rest %= span, span /= fan)
            at = reach(segments, ((unsigned long *)at)[rest / span]);
        for (long j = first; at && j < first + width; j++) {
            unsigned *word = (unsigned *)at + j;
            if (sums)
                sums[k] += *word;
            else
                *word += (unsigned)k + 1;
        }
    }
}
