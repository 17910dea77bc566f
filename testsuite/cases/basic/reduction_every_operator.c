// Every built-in reduction operator uses the right identity and folds in the starting value once.
// expect: device
#include <stdio.h>
#define N 20011
static int v[N];

int main(void) {
    for (int i = 0; i < N; i++) v[i] = (i * 7919 + 13) % 10007 + 20;
    long sum = 1000, diff = 77;
    unsigned long long prod = 3;
    unsigned band = 0xfff0ffffu, bor = 0x40000000u, bxor = 0x1234u;
    int all = 1, notall = 1, any = 0, none = 0, lo = 99999, hi = -99999, kept = 5;
    double dsum = 0.5, dmax = -1e9;
    float fmin = 1e9f;
#pragma omp parallel for reduction(+ : sum, dsum) reduction(- : diff) reduction(* : prod)          \
    reduction(& : band) reduction(| : bor) reduction(^ : bxor) reduction(&& : all, notall)         \
    reduction(|| : any, none) reduction(min : lo, kept, fmin) reduction(max : hi, dmax)
    for (int i = 0; i < N; i++) {
        sum += (long)v[i] * i;
        diff -= v[i] * (i % 3);
        prod *= (unsigned)(v[i] * 2 + 4 * i + 1);
        band &= ~(1u << v[i] % 11);
        bor |= 1u << (v[i] % 7 * 2);
        bxor ^= (unsigned)v[i] * (unsigned)i;
        all = all && v[i] > 0;
        notall = notall && i != N - 1;
        any = any || i == 12345;
        none = none || v[i] < 0;
        if (v[i] < lo) lo = v[i];
        if (v[i] < kept) kept = v[i];
        if (-v[i] > hi) hi = -v[i];
        dsum += v[i] * 0.25;
        if (v[i] * -0.5 > dmax) dmax = v[i] * -0.5;
        if (v[i] * 0.125f < fmin) fmin = v[i] * 0.125f;
    }
    printf("sum %ld diff %ld prod %llu\n", sum, diff, prod);
    printf("and %x or %x xor %x\n", band, bor, bxor);
    printf("logic %d %d %d %d\n", all, notall, any, none);
    printf("min %d %d max %d\n", lo, kept, hi);
    printf("floating %.2f %.1f %.3f\n", dsum, dmax, fmin);
    return 0;
}
