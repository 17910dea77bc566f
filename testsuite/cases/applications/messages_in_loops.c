// A message that one iteration prints and goes on from appears once.
// expect: any
#include <stdio.h>

enum { N = 400 };

static int level[N];

static void raise_all(int warning) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        level[i] += i;
        if (i == N - 1 && level[i] == warning) printf("warning: %d at %d\n", level[i], i);
    }
}

int main(void) {
    for (int step = 1; step <= 9; step++) {
        raise_all(2 * (N - 1));
        long sum = 0;
#pragma omp parallel for reduction(+ : sum)
        for (int i = 0; i < N; i++) sum += level[i];
        printf("step %d: %ld\n", step, sum);
    }
    return 0;
}
