// The ordinary build shares the host's memory, so missing and wrong maps change nothing.
// expect: all
#include "show.h"

#include <stdlib.h>

enum { N = 300 };

int main(void) {
    int *a = calloc(N, sizeof *a), *b = calloc(N, sizeof *b);
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) a[i] = i * i % 71;

#pragma omp target teams distribute parallel for map(from : a[0 : N]) map(to : b[0 : 10])
    for (int i = 0; i < N; i++) b[i] = a[N - 1 - i] + 1;
    show_bytes("short and reversed maps", b, N * sizeof *b);

#pragma omp target data map(alloc : a[0 : N]) map(to : b[0 : N])
    for (int step = 0; step < 3; step++) {
        b[step] = 1000;
#pragma omp target teams distribute parallel for
        for (int i = 0; i < N; i++) a[i] += b[i];
        printf("without an update: %d\n", a[step]);
    }

#pragma omp target enter data map(to : a[0 : N])
    a[7] = -1;
#pragma omp target update from(a[0 : N])
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) a[i] *= 2;
#pragma omp target update to(a[0 : N])
#pragma omp target exit data map(delete : a[0 : N])
    show_bytes("updates the wrong way", a, N * sizeof *a);

    // An unmapped scalar is firstprivate even on the host, and a mapped one is shared.
    int unmapped = 1, mapped = 1;
#pragma omp target map(to : mapped)
    {
        unmapped += 4;
        mapped += 6;
#pragma omp parallel for
        for (int i = 0; i < N; i++) b[i] += unmapped * mapped;
    }
    printf("%d %d %d\n", unmapped, mapped, b[N - 1]);
    free(a);
    free(b);
    return 0;
}
