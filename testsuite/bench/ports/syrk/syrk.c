// The syrk sample, ported to OpenMP offloading.
// Usage: syrk [order] [rank]
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

// Neighbouring threads read neighbouring elements of a transposed copy of A.
static void syrk(long n, long m, double alpha, const double *a, double beta, double *c) {
    double *transposed = malloc(sizeof(double) * n * m);
    if (!transposed) {
        perror("syrk");
        exit(1);
    }
#pragma omp target data map(to : a[0 : n * m]) map(alloc : transposed[0 : n * m])                  \
    map(tofrom : c[0 : n * n])
    {
#pragma omp target teams distribute parallel for simd collapse(2)
        for (long k = 0; k < m; k++)
            for (long j = 0; j < n; j++) transposed[k * n + j] = a[j * m + k];
#pragma omp target teams distribute parallel for simd collapse(2)
        for (long i = 0; i < n; i++) {
            for (long j = 0; j < n; j++) {
                if (j > i) continue;
                double sum = beta * c[i * n + j];
                for (long k = 0; k < m; k++) sum += alpha * a[i * m + k] * transposed[k * n + j];
                c[i * n + j] = sum;
            }
        }
    }
    free(transposed);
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
    syrk(n, m, 1.5, (double *)A, 1.2, (double *)C);
    report(n, C);
    fprintf(stderr, "time: %.4f s\n", now() - start);

    free(A);
    free(C);
    return 0;
}
