// Inside target data, target update moves just the named sections and map(from) returns the result.
// expect: device
#include <stdio.h>
#include <stdlib.h>
#define N 6007

static unsigned long long digest(const unsigned *p, int n) {
    unsigned long long h = 0;
    for (int i = 0; i < n; i++) h = h * 1000003u + p[i];
    return h;
}

int main(void) {
    unsigned *in = malloc(N * sizeof *in), *tmp = malloc(N * sizeof *tmp);
    unsigned *out = malloc(N * sizeof *out);
    if (!in || !tmp || !out) return 1;
    for (int i = 0; i < N; i++) {
        in[i] = i * 11 + 3;
        out[i] = 777;
    }
#pragma omp target data map(to : in[0 : N]) map(alloc : tmp[0 : N]) map(from : out[10 : N - 20])
    for (int t = 0; t < 3; t++) {
        unsigned long long dot = 5;
#pragma omp target teams distribute parallel for
        for (int i = 0; i < N; i++) tmp[i] = in[i] * (t + 2) + in[N - 1 - i];
#pragma omp target update from(tmp[100 : 50])
        for (int i = 0; i < 50; i++) in[2000 + t * 30 + i] = tmp[100 + i] ^ 0xff;
#pragma omp target update to(in[2000 + t * 30 : 50])
#pragma omp target teams distribute parallel for map(alloc : out[10 : N - 20]) map(tofrom : dot)   \
    reduction(+ : dot)
        for (int i = 10; i < N - 10; i++) {
            out[i] = tmp[i - 10] + in[i];
            dot += (unsigned long long)out[i] * i;
        }
        printf("step %d window %llu dot %llu\n", t, digest(tmp + 100, 50), dot);
    }
    printf("out %llu edges %u %u\n", digest(out, N), out[9], out[N - 10]);
    free(in);
    free(tmp);
    free(out);
    return 0;
}
