// The jacobi sample, ported to OpenMP offloading.
// Usage: jacobi [points per side] [sweeps]
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static void set_up(int n, double *u, double *next, double *source) {
    double h = 1.0 / (n - 1);
#pragma omp target teams distribute parallel for simd collapse(2)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            double x = j * h, y = i * h;
            u[i * n + j] = next[i * n + j] = i == 0 ? 100.0 : 0.0;
            source[i * n + j] = 4000.0 * h * h * x * (1.0 - x) * y;
        }
    }
}

// Returns the grid that holds the last sweep.
static double *relax(int n, int sweeps, double *u, double *next, const double *source) {
    for (int sweep = 0; sweep < sweeps; sweep++) {
#pragma omp target teams distribute parallel for simd collapse(2)
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                next[i * n + j] = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] +
                                          u[i * n + j - 1] + u[i * n + j + 1] + source[i * n + j]);
        double *old = u;
        u = next;
        next = old;
    }
    return u;
}

static void report(int n, const double *u, const double *source) {
    double total = 0.0, worst = 0.0;
#pragma omp target teams distribute parallel for simd collapse(2) reduction(+ : total)             \
    reduction(max : worst)
    for (int i = 1; i < n - 1; i++) {
        for (int j = 1; j < n - 1; j++) {
            int at = i * n + j;
            double around = u[at - n] + u[at + n] + u[at - 1] + u[at + 1];
            double residual = fabs(around + source[at] - 4.0 * u[at]);
            if (residual > worst) worst = residual;
            total += u[at];
        }
    }
    printf("mean temperature %.6e\n", total / (n - 2) / (n - 2));
    printf("largest residual %.6f\n", worst);
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 1501;
    int sweeps = argc > 2 ? atoi(argv[2]) : 601;
    if (n < 3 || n > 46000 || sweeps < 0) {
        fprintf(stderr, "usage: jacobi [points per side, 3 to 46000] [sweeps]\n");
        return 1;
    }
    double *u = malloc(sizeof(double) * n * n);
    double *next = malloc(sizeof(double) * n * n);
    double *source = malloc(sizeof(double) * n * n);
    if (!u || !next || !source) {
        perror("jacobi");
        exit(1);
    }
#pragma omp target enter data map(alloc : u[0 : n * n], next[0 : n * n], source[0 : n * n])
    set_up(n, u, next, source);

    double start = omp_get_wtime();
    double *result = relax(n, sweeps, u, next, source);
    report(n, result, source);
    fprintf(stderr, "time: %.4f s\n", omp_get_wtime() - start);

#pragma omp target exit data map(delete : u[0 : n * n], next[0 : n * n], source[0 : n * n])
    free(u);
    free(next);
    free(source);
    return 0;
}
