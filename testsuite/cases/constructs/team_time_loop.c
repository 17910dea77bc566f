// One team around a convergence loop, with private pointers swapped by every thread.
// expect: all
#include "show.h"
#define N 301
static int first[N], second[N];

static void smooth_until_settled(void) {
    int changed = 1, sweeps = 0;
#pragma omp parallel
    {
        int *from = first, *to = second;
        while (changed && sweeps < 40) {
#pragma omp barrier
#pragma omp single
            {
                changed = 0;
                sweeps++;
            }
#pragma omp for reduction(+ : changed)
            for (int i = 1; i < N - 1; i++) {
                to[i] = (from[i - 1] + 2 * from[i] + from[i + 1]) / 4;
                changed += to[i] != from[i];
            }
            int *old = from;
            from = to;
            to = old;
        }
    }
    printf("sweeps %d changed %d\n", sweeps, changed);
}

static void replicated_scalars(int steps) {
    int step, scale = 3;
#pragma omp parallel private(step) firstprivate(scale)
    for (step = 0; step < steps; step++) {
        int shift = step * scale++;
        if (step % 2) {
#pragma omp for
            for (int i = step; i < N; i++) first[i] += second[i - step] + shift;
        } else {
#pragma omp for
            for (int i = 0; i < N - step; i++) second[i] ^= first[i + step] - shift;
        }
    }
    printf("scale %d\n", scale);
}

int main(void) {
    for (int i = 0; i < N; i++) first[i] = i * i % 23;
    smooth_until_settled();
    replicated_scalars(7);
    SHOW("first", first);
    SHOW("second", second);
    return 0;
}
