// Orphaned loops reached through callees, through function pointers and from no region at all.
// expect: all
#include "show.h"

enum { N = 257 };

static long a[N], b[N], total;

static void shift(long *to, const long *from) {
#pragma omp for
    for (int i = 0; i < N; i++) to[i] = from[(i + 1) % N] + i;
}

static void mirror(long *to, const long *from) {
#pragma omp for nowait
    for (int i = 0; i < N; i++) to[i] = 2 * from[N - 1 - i] % 1009;
#pragma omp barrier
}

static void add_up(const long *values) {
#pragma omp single
    total = 0;
#pragma omp for reduction(+ : total)
    for (int i = 0; i < N; i++) total += values[i] * (i % 5);
}

static void (*const stages[])(long *, const long *) = {shift, mirror};

static void step(int t) {
    stages[t % 2](b, a);
    stages[t / 2 % 2](a, b);
    add_up(a);
}

int main(void) {
    shift(a, b);
#pragma omp parallel
    for (int t = 0; t < 5; t++) {
        step(t);
#pragma omp master
        printf("step %d: %ld\n", t, total);
#pragma omp barrier
    }
    step(2);
    printf("alone: %ld\n", total);
#pragma omp parallel
    mirror(b, a);
    SHOW("a", a);
    SHOW("b", b);
    return 0;
}
