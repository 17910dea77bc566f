// Per-thread results that are folded, but in ways that still show which thread gathered what.
// expect: any
#include <omp.h>
#include <stdio.h>

enum { N = 600, THREADS = 3 };

static int start;
#pragma omp threadprivate(start)

static long count_into(long *counts) {
#pragma omp parallel for num_threads(THREADS) schedule(static)
    for (int i = 0; i < N; i++) counts[omp_get_thread_num()] += i;
    long total = 0;
    for (int t = 0; t < THREADS; t++) total += counts[t];
    return total;
}

int main(void) {
    long weighted[THREADS] = {0}, kept[THREADS] = {0}, aliased[THREADS] = {0};
    long passed[THREADS] = {0}, history[THREADS] = {0}, checksum = 0, total = 0;
#pragma omp parallel for num_threads(THREADS) schedule(static)
    for (int i = 0; i < N; i++) weighted[omp_get_thread_num()] += i;
#pragma omp parallel for num_threads(THREADS) schedule(static)
    for (int i = 0; i < N; i++) kept[omp_get_thread_num()] += i;
#pragma omp parallel for num_threads(THREADS) schedule(static)
    for (int i = 0; i < N; i++) aliased[omp_get_thread_num()] += i;
    for (int t = 0; t < THREADS; t++) {
        checksum += weighted[t] * t;
        history[t] += kept[t];
        total += aliased[t];
    }
    const long *alias = aliased;
    total += count_into(passed);
    printf("%ld %ld %ld %ld %ld\n", checksum, history[1], alias[1], passed[1], total);

    static int seen[N];
#pragma omp parallel for num_threads(THREADS) schedule(static)
    for (int i = 0; i < N; i++) {
        if (i % 50 == 0) start = i;
        seen[i] = start;
    }
    printf("%d %d\n", seen[77], seen[N - 1]);
    return 0;
}
