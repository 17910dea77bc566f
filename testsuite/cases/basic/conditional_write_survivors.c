// Elements and scalars that a region only sometimes writes, and never reads, keep their old values.
// expect: device
#include <stdio.h>
#include <stdlib.h>
#define N 9973

static void mark(int *out, const int *in, int divisor, int needle) {
    int found = -5;
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        if (in[i] == needle) found = i;
        if (in[i] % divisor != 1) continue;
        out[i] = -in[i] - divisor;
    }
    unsigned long long h = 0;
    for (int i = 0; i < N; i++) h = h * 1000003u + (unsigned)out[i];
    printf("divisor %d found %d sum %llu\n", divisor, found, h);
}

int main(void) {
    int *in = malloc(N * sizeof *in), *out = malloc(N * sizeof *out);
    if (!in || !out) return 1;
    for (int i = 0; i < N; i++) {
        in[i] = i * 101 % N;
        out[i] = 70000 + i;
    }
    mark(out, in, 3, 4242);
    mark(out, in, 1, N + 1);
    for (int i = 0; i < N; i += 2) out[i] = i;
    mark(out, in, 5000, 0);
    free(in);
    free(out);
    return 0;
}
