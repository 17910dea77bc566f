// Indices, strides and subscripts that need all 64 bits.
// expect: all
#include "show.h"
#define N 300
static unsigned long long out[N];

static void wide_bounds(long long base, long long stride) {
#pragma omp parallel for
    for (long long i = base; i < base + N; i++) out[i - base] = i * 3;
    SHOW("offset", out);
#pragma omp parallel for
    for (long long i = -stride * 100; i < stride * 200; i += stride) out[i / stride + 100] += i;
    SHOW("stride", out);
#pragma omp parallel for
    for (unsigned long long u = (1ull << 63) - 100; u < (1ull << 63) + 200; u++)
        out[u - ((1ull << 63) - 100)] ^= u;
    SHOW("sign bit", out);
}

static void wide_inner_loop(long base) {
#pragma omp parallel for
    for (int i = 0; i < 10; i++)
        for (long j = base * i; j < base * i + 30; j++) out[i * 30L + (j - base * i)] += j >> 3;
    SHOW("inner", out);
}

static void wrapping_subscript(unsigned start) {
#pragma omp parallel for
    for (unsigned i = 0; i < N; i++) out[(start + i) - start] += start + i;
#pragma omp parallel for
    for (int i = 0; i < 256; i++) out[(unsigned char)(i + 200)] += i;
    SHOW("wrapping", out);
}

int main(void) {
    wide_bounds(5000000000LL, 7000000001LL);
    wide_inner_loop(1L << 33);
    wrapping_subscript(4294967200u);
    return 0;
}
