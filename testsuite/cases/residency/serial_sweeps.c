// Serial copies, fills, scalings and searches between kernels run where the data lies. A loop that
// carries a value from one iteration to the next still runs in order.
// expect: all
// max-bytes-moved: 200000
#include <stdio.h>
#include <stdlib.h>

enum { N = 5003, STEPS = 100 };

static void copy(int n, long *to, const long *from) {
    for (int i = 0; i < n; i++) to[i] = from[i];
}

int main(void) {
    long *now = malloc(N * sizeof *now), *next = malloc(N * sizeof *next);
    if (!now || !next) exit(1);
    int i;
    long largest = 0, odd = 0, last = 0;
    for (i = 0; i < N; i++) now[i] = i * 31 % 1009;
    for (int step = 0; step < STEPS; step++) {
        for (i = 0; i < N; i++) next[i] = step;
#pragma omp parallel for
        for (int k = 1; k < N - 1; k++) next[k] += now[k - 1] + 2 * now[k + 1];
        for (i = 0; i < N; i++) {
            last = next[i] % 1013;
            if (last > largest) largest = last;
            odd += last & 1;
            next[i] = last;
        }
        copy(N, now, next);
        if (step == STEPS - 1)
            for (int k = 1; k < N; k++) now[k] = (now[k] + now[k - 1]) % 9973;
    }
    printf("%d %ld %ld %ld %ld\n", i, largest, odd, last, now[N - 1]);
    free(now);
    free(next);
    return 0;
}
