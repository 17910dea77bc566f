// Sections and nowait loops in one team, with private values that live from loop to loop.
// expect: all
#include "show.h"

enum { N = 203 };

static int left[N], right[N], both[N];

int main(void) {
    int low = 0, high = 0, last = 0;
#pragma omp parallel
    {
        int *from = left, *to = right, gain = 1;
        for (int step = 0; step < 4; step++) {
#pragma omp for schedule(static) nowait
            for (int i = 0; i < N; i++) to[i] = (from[i] + gain * i) % 1013;
#pragma omp for schedule(static)
            for (int i = 0; i < N; i++) both[i] += to[i] - from[i];
#pragma omp sections lastprivate(last)
            {
#pragma omp section
                low += to[1] + both[2];
#pragma omp section
                for (int i = N - 9; i < N; i++) high += both[i];
#pragma omp section
                {
                    to[0] = gain;
                    last = step * 10 + gain;
                }
            }
            int *old = from;
            from = to;
            to = old;
            gain += step + 2;
        }
    }
    printf("%d %d %d\n", low, high, last);
    SHOW("left", left);
    SHOW("right", right);
    SHOW("both", both);
    return 0;
}
