// A message and an exit that one iteration reaches keep their text and status.
// expect: device
#include <stdio.h>
#include <stdlib.h>

enum { N = 300 };

static double level[N];

static int is_even(int at, const char *what) {
    if (level[at] > 2.5 * (N - 1) - 1) {
        printf("%s %.2f at %d\n", what, level[at], at);
        exit(3);
    }
    return at % 2 == 0;
}

static void report(void) {
    printf("the first has %.2f\n", level[1]);
}

int main(void) {
    atexit(report);
    for (int step = 0; step < 9; step++) {
#pragma omp parallel
        {
#pragma omp for
            for (int i = 0; i < N; i++)
                if (step % 2 == 0) level[i] += 0.5 * i;
#pragma omp for
            for (int i = 0; i < N; i++)
                if (is_even(i, "too high:")) level[i] -= 0.25;
        }
        printf("step %d\n", step);
    }
    return 0;
}
