// Teams with nowait, master, copyprivate, a reduction on the region, and orphaned loops.
// expect: all
#include "show.h"
#define N 409
static long a[N], b[N];

static void add_to_all(long *values, long amount) {
#pragma omp for
    for (int i = 0; i < N; i++) values[i] += amount + i;
}

static void nowait_and_master(void) {
#pragma omp parallel
    {
#pragma omp for schedule(static) nowait
        for (int i = 0; i < N; i++) a[i] = i % 13;
#pragma omp for schedule(static) nowait
        for (int i = 0; i < N; i++) b[i] = a[i] * 2;
#pragma omp barrier
#pragma omp master
        for (int i = 1; i < N; i++) a[i] += a[i - 1];
#pragma omp barrier
#pragma omp for simd
        for (int i = 0; i < N; i++) b[i] += a[N - 1 - i];
    }
    SHOW("master", b);
}

static void broadcast(void) {
    int last = 0;
#pragma omp parallel
    {
        long pivot;
#pragma omp single copyprivate(pivot)
        pivot = b[N / 2];
#pragma omp for lastprivate(last)
        for (int i = 0; i < N; i++) b[i] -= pivot + (last = i * 2);
#pragma omp single nowait
        printf("last %d\n", last);
    }
    SHOW("broadcast", b);
}

static void region_reduction(void) {
    long sum = 5, most = 0;
#pragma omp parallel reduction(+ : sum) reduction(max : most)
    {
#pragma omp for nowait
        for (int i = 0; i < N; i++) sum += a[i];
#pragma omp for
        for (int i = 0; i < N; i++) {
            sum += b[i];
            if (a[i] > most) most = a[i];
        }
    }
    printf("sum %ld most %ld\n", sum, most);
}

int main(void) {
    nowait_and_master();
    broadcast();
    region_reduction();
#pragma omp parallel
    {
        add_to_all(a, 3);
        add_to_all(b, a[7]);
    }
    add_to_all(b, 1);
    SHOW("orphaned", b);
    return 0;
}
