// Pointers one before an array, one past it and inside it, as arguments and stored in tables.
// expect: all
// cflags: -w
#include "show.h"

#include <stdlib.h>

enum { N = 64, ROWS = 12 };

static double first[N], second[N];

static void accumulate(int n, double *to, const double *from) {
#pragma omp parallel for
    for (int i = 1; i <= n; i++) to[i] += from[n + 1 - i] + i;
}

static void scale_backwards(int n, double *end) {
#pragma omp parallel for
    for (int i = 1; i <= n; i++) end[-i] *= i % 3 + 1;
}

// A matrix whose subscripts start at one.
static void one_based_matrix(void) {
    int **table = malloc(ROWS * sizeof *table), **m = table - 1;
    for (int i = 1; i <= ROWS; i++) {
        int *row = calloc(N, sizeof *row);
        m[i] = row - 1;
    }
    for (int step = 1; step <= 2; step++) {
#pragma omp parallel for
        for (int i = 1; i <= ROWS; i++)
            for (int j = 1; j <= N; j++) m[i][j] += i * step + j;
        m[ROWS][N] = -m[1][1];
    }
    for (int i = 1; i <= ROWS; i++) {
        show_bytes("row", m[i] + 1, N * sizeof(int));
        free(m[i] + 1);
    }
    free(table);
}

static void gather(const int *index, const double *centre, double *to) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) to[i] += centre[index[i]];
}

int main(void) {
    double *heap = calloc(N, sizeof *heap);
    int around[N], from_one[N];
    for (int i = 0; i < N; i++) {
        first[i] = i % 5;
        around[i] = i * 7 % N - N / 2;
        from_one[i] = i * 11 % N + 1;
    }
    accumulate(N, second - 1, first - 1);
    accumulate(N, heap - 1, second - 1);
    scale_backwards(N, heap + N);
    scale_backwards(N, first + N);
    gather(around, heap + N / 2, first);
    gather(from_one, first - 1, second);
    gather(from_one, second - 1, heap);
    SHOW("first", first);
    SHOW("second", second);
    show_bytes("heap", heap, N * sizeof *heap);
    free(heap);
    one_based_matrix();
    return 0;
}
