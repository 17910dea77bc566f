// Kernels in the form that the translator prints. kernels.cu has the same ones.
#define STRIDE(i, count, axis)                                                                     \
    for (long i = get_global_id(axis); i < (count); i += get_global_size(axis))
#define BUFFER(name) __global char *name##_memory, long name##_offset
#define BASE(name) ((__global unsigned *)(name##_memory + name##_offset))

size_t rank_in_group(void) {
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
           get_local_id(0);
}

size_t group_size(void) {
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

ulong group_total(__local ulong *parts, ulong mine) {
    parts[rank_in_group()] = mine;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    ulong total = 0;
    for (size_t i = 0; i < group_size(); i++) total += parts[i];
    return total;
}

__kernel void mix_words(BUFFER(out), BUFFER(in), long first, long count, long stride, unsigned keep,
                        __global char *partials, __global char *pool) {
    STRIDE(k, count, 0) {
        long i = first + k * stride;
        BASE(out)[i] = (keep ? BASE(out)[i] * keep : 0) + (BASE(in) ? BASE(in)[i] : 0) + (unsigned)i;
    }
}

__kernel void sum(BUFFER(in), long nx, long ny, long nz, __global ulong *partials,
                  __global ulong *pool) {
    __local ulong parts[256];
    size_t group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) +
                   get_group_id(0);
    __global ulong *mine = pool + group * group_size() + rank_in_group();
    *mine = 0;
    STRIDE(z, nz, 2) STRIDE(y, ny, 1) STRIDE(x, nx, 0) *mine += BASE(in)[(z * ny + y) * nx + x];
    ulong total = group_total(parts, *mine);
    if (rank_in_group() == 0) partials[group] = total;
}

__kernel void finish_sum(__global ulong *partials, int groups) {
    __local ulong parts[256];
    ulong mine = 0;
    STRIDE(i, groups, 0) mine += partials[i];
    ulong total = group_total(parts, mine);
    if (get_local_id(0) == 0) partials[0] = total;
}

__kernel void measure(BUFFER(out), BUFFER(from), BUFFER(to), __global char *partials,
                      __global char *pool) {
    BASE(out)[0] = BASE(to) - BASE(from);
    BASE(out)[1] = (ulong)BASE(from) % 128;
}

__global char *reach(__global char *table, unsigned long pointer) {
    __global unsigned long *words = (__global unsigned long *)table;
    unsigned long segment = words[0];
    while (segment > 1 && words[3 * segment] > pointer) segment--;
    return pointer ? table + (pointer + words[3 * segment + 2]) : 0;
}

__kernel void walk(BUFFER(root), BUFFER(sums), BUFFER(segments), long count, long first_span,
                   long fan, long first, long width, __global char *partials, __global char *pool) {
    STRIDE(k, count, 0) {
        __global char *at = (__global char *)BASE(root);
        for (long span = first_span, rest = k; span > 0 && at; rest %= span, span /= fan)
            at = reach(segments_memory + segments_offset, ((__global unsigned long *)at)[rest / span]);
        for (long j = first; at && j < first + width; j++) {
            __global unsigned *word = (__global unsigned *)at + j;
            if (BASE(sums))
                BASE(sums)[k] += *word;
            else
                *word += (unsigned)k + 1;
        }
    }
}
