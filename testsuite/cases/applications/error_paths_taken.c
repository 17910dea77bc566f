// An exit from a loop keeps its message and its status.
// expect: device
#include <stdio.h>
#include <stdlib.h>

enum { N = 400 };

static int level[N];

static void raise_all(int limit) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        level[i] += i;
        if (level[i] > limit) {
            printf("error: %d at %d\n", level[i], i);
            exit(3);
        }
    }
}

int main(void) {
    for (int step = 1; step <= 9; step++) {
        raise_all(5 * (N - 1) - 1);
        long sum = 0;
#pragma omp parallel for reduction(+ : sum)
        for (int i = 0; i < N; i++) sum += level[i];
        printf("step %d: %ld\n", step, sum);
    }
    return 0;
}
