// The gemm sample, ported to OpenMP offloading.
// Usage: gemm [order] [repeats]
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static void gemm(int n, double alpha, const double *a, const double *b, double beta, double *c) {
#pragma omp target teams distribute parallel for simd collapse(2)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            double sum = 0.0;
            for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = alpha * sum + beta * c[i * n + j];
        }
    }
}

static double *new_matrix(int n, int period) {
    double *m = malloc(sizeof(double) * n * n);
    if (!m) {
        perror("gemm");
        exit(1);
    }
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) m[i * n + j] = (double)((3 * i + 7 * j) % period) / period;
    return m;
}

static void report(int n, const double *c) {
    double trace = 0.0, checksum = 0.0;
    for (int i = 0; i < n; i++) {
        trace += c[i * n + i];
        for (int j = 0; j < n; j++) checksum += c[i * n + j] * (1 + (i + 2 * j) % 5);
    }
    printf("trace %.8e\nchecksum %.8e\n", trace, checksum);
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 1201;
    int repeats = argc > 2 ? atoi(argv[2]) : 1;
    if (n < 1 || n > 46000 || repeats < 1) {
        fprintf(stderr, "usage: gemm [order, 1 to 46000] [repeats]\n");
        return 1;
    }
    double *a = new_matrix(n, 101), *b = new_matrix(n, 103), *c = new_matrix(n, 107);

    double start = omp_get_wtime(), best = 1e30;
#pragma omp target data map(to : a[0 : n * n], b[0 : n * n]) map(tofrom : c[0 : n * n])
    for (int r = 0; r < repeats; r++) {
        double before = omp_get_wtime();
        gemm(n, 1.5, a, b, 0.5, c);
        double elapsed = omp_get_wtime() - before;
        if (elapsed < best) best = elapsed;
    }
    report(n, c);
    fprintf(stderr, "time: %.4f s\n", omp_get_wtime() - start);
    fprintf(stderr, "rate: %.1f GFLOP/s\n", 2e-9 * n * n * n / best);

    free(a);
    free(b);
    free(c);
    return 0;
}
