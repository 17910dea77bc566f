// A callee's critical section that only accumulates.
// expect: all
#include "show.h"

enum { N = 900 };

static long total;
static int largest, bins[7];

static void record(int *counts, int value) {
#pragma omp critical
    {
        total += value;
        counts[value % 7]++;
        if (value > largest) largest = value;
    }
}

int main(void) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) record(bins, i * 31 % 257);
    printf("%ld %d\n", total, largest);
    SHOW("bins", bins);
    return 0;
}
