// simd combined with a work-sharing loop and nested inside one, with its clauses.
// expect: all
#include "show.h"
#define ROWS 23
#define N 131
static _Alignas(64) int a[ROWS][N];
static long totals[ROWS];

#pragma omp declare simd uniform(scale) notinbranch
static int scaled(int x, int scale) {
    return x * scale + 1;
}

static void combined(int *flat) {
    int last = 0;
    long sum = 0;
#pragma omp parallel for simd aligned(flat : 64) simdlen(8) lastprivate(last) reduction(+ : sum)
    for (int i = 0; i < N; i++) {
        last = scaled(flat[i], 3);
        sum += flat[i] = last;
    }
#pragma omp parallel for simd collapse(2) schedule(simd : static)
    for (int r = 0; r < ROWS; r++)
        for (int i = 0; i < N; i++) a[r][i] += r ^ i;
    printf("combined %d %ld\n", last, sum);
}

static void nested(void) {
#pragma omp parallel for
    for (int r = 0; r < ROWS; r++) {
        long sum = r;
        int t, k = 0;
#pragma omp simd reduction(+ : sum) private(t) linear(k : 2)
        for (int i = 0; i < N; i++) {
            t = a[r][i] + k;
            sum += t;
            k += 2;
        }
        totals[r] = sum * k;
    }
    SHOW("nested", totals);
}

// safelen promises independence only within four iterations.
static void short_dependence(void) {
#pragma omp parallel for
    for (int r = 0; r < ROWS; r++) {
#pragma omp simd safelen(4)
        for (int i = 4; i < N; i++) a[r][i] += a[r][i - 4];
    }
    SHOW("safelen", a);
}

int main(void) {
    for (int i = 0; i < N; i++) a[0][i] = i % 17;
    combined(a[0]);
    nested();
    short_dependence();
    return 0;
}
