// Symmetric rank-k update of a lower triangle, C = alpha A A' + beta C, with C99 array parameters.
// Usage: syrk [order] [rank]
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

static void syrk(int n, int m, double alpha, double A[n][m], double beta, double C[n][n]) {
#pragma omp parallel for schedule(dynamic, 8)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++) {
            C[i][j] *= beta;
            for (int k = 0; k < m; k++) C[i][j] += alpha * A[i][k] * A[j][k];
        }
    }
}

static void fill(int rows, int cols, double M[rows][cols], int period) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++) M[i][j] = (double)((5 * i + 11 * j) % period) / period;
}

static void report(int n, double C[n][n]) {
    double lower = 0.0, upper = 0.0;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++) lower += C[i][j] * (1 + (i + 3 * j) % 7);
        for (int j = i + 1; j < n; j++) upper += C[i][j];
    }
    printf("lower checksum %.8e\nupper checksum %.8e\n", lower, upper);
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 1701;
    int m = argc > 2 ? atoi(argv[2]) : 1303;
    if (n < 1 || m < 1) {
        fprintf(stderr, "usage: syrk [order] [rank]\n");
        return 1;
    }
    double(*A)[m] = malloc(n * sizeof *A);
    double(*C)[n] = malloc(n * sizeof *C);
    if (!A || !C) {
        perror("syrk");
        exit(1);
    }
    fill(n, m, A, 113);
    fill(n, n, C, 127);

    double start = now();
    syrk(n, m, 1.5, A, 1.2, C);
    report(n, C);
    fprintf(stderr, "time: %.4f s\n", now() - start);

    free(A);
    free(C);
    return 0;
}
