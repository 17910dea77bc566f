// Macros supply the pragma, the loop header, the body, and two regions on one source line.
// expect: device
// clang-format off: the layout is what is tested
#include <stdio.h>
#define N 6011
#define OMP(text) _Pragma(#text)
#define EACH(v, n) OMP(omp parallel for) for (int v = 0; v < (n); v++)
#define TOTAL(acc, n, term) \
    do { \
        OMP(omp parallel for reduction(+ : acc)) \
        for (int k_ = 0; k_ < (n); k_++) acc += (term); \
    } while (0)
#define BOTH(p, q) EACH(i, N) p[i] += q[N - 1 - i]; EACH(i, N) q[i] ^= p[i] >> 1
#define SCALER(type) \
    static void scale_##type(type *p, type by) { EACH(i, N) p[i] = p[i] * by + __LINE__; }
static int a[N], b[N];
static long c[N];

SCALER(int)
SCALER(long)

int main(void) {
    long dot = 0;
    for (int i = 0; i < N; i++) { a[i] = i % 59; b[i] = i % 31; c[i] = i; }
    BOTH(a, b);
    scale_int(a, 3); scale_long(c, 5000000000L);
    if (N > 5)
        EACH(j, N - 5) b[j] += (int)sizeof __func__;
    else
        b[0] = -1;
    TOTAL(dot, N, (long)a[k_] * b[k_] * (k_ + 1));
    unsigned long long h = 0;
    for (int i = 0; i < N; i++) h = ((h * 1000003u + a[i]) * 31 + b[i]) * 31 + c[i];
    printf("dot %ld\nsum %llu\n", dot, h);
    return 0;
}
