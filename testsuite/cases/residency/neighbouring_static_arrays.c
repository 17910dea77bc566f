// A pointer to the start of a static array does not take along the array that ends there.
// expect: all
// max-bytes-moved: 70000
#include <stdio.h>

enum { N = 4096 };
static float before[N], middle[N], after[N];
static int places[N];

static void gather(float *to, const float *from, const int *at) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) to[i] = from[at[i]] + 1;
}

int main(int argc, char **argv) {
    (void)argv;
    for (int i = 0; i < N; i++) places[i] = i * 5 % N;
    for (int t = 0; t < 10; t++) {
        if (argc > 5) gather(before, after, places);
        gather(after, middle, places);
        for (int i = 0; i < N; i++) before[i] += (float)t;
    }
    printf("%g %g\n", before[3], after[3]);
    return 0;
}
