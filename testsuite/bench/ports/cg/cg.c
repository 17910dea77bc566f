// The cg sample, ported to OpenMP offloading.
// Usage: cg [cells per side] [time steps]
#include "sparse.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define RATE 10.0
#define TOLERANCE 1e-11

// Replaces x by the solution of A x' = x, starting from x. Returns the number of iterations.
static int solve(int n, const int *row_start, const int *column, const double *value, double *x) {
    double *r = allocate(n, sizeof *r);
    double *p = allocate(n, sizeof *p);
    double *q = allocate(n, sizeof *q);
#pragma omp target enter data map(alloc : r[0 : n], p[0 : n], q[0 : n])
#pragma omp target teams distribute parallel for simd
    for (int i = 0; i < n; i++) p[i] = 0.0;
    multiply(n, row_start, column, value, x, r);
    combine(n, 1.0, x, -1.0, r);

    double goal = TOLERANCE * TOLERANCE * dot(n, x, x);
    double rho = dot(n, r, r), beta = 0.0;
    int iterations = 0;
    while (rho > goal) {
        combine(n, 1.0, r, beta, p);
        multiply(n, row_start, column, value, p, q);
        double alpha = rho / dot(n, p, q);
        combine(n, alpha, p, 1.0, x);
        combine(n, -alpha, q, 1.0, r);
        double previous = rho;
        rho = dot(n, r, r);
        beta = rho / previous;
        iterations++;
    }
#pragma omp target exit data map(delete : r[0 : n], p[0 : n], q[0 : n])
    free(r);
    free(p);
    free(q);
    return iterations;
}

int main(int argc, char **argv) {
    int side = argc > 1 ? atoi(argv[1]) : 81;
    int steps = argc > 2 ? atoi(argv[2]) : 3;
    if (side < 2 || side > 600 || steps < 0) {
        fprintf(stderr, "usage: cg [cells per side, 2 to 600] [time steps]\n");
        return 1;
    }
    int n = side * side * side;
    int *row_start = allocate(n + 1, sizeof *row_start);
    int *column = allocate(n, 7 * sizeof *column);
    double *value = allocate(n, 7 * sizeof *value);
    double *heat = allocate(n, sizeof *heat);
    build_heat_matrix(side, RATE, row_start, column, value);
    for (int i = 0; i < n; i++) heat[i] = i % 97 + (i < n / 3 ? 200.0 : 0.0);

    double start = omp_get_wtime();
    int iterations = 0;
#pragma omp target data map(to : row_start[0 : n + 1], column[0 : 7 * n], value[0 : 7 * n])        \
    map(tofrom : heat[0 : n])
    for (int step = 1; step <= steps; step++) {
        iterations += solve(n, row_start, column, value, heat);
        printf("step %d: norm %.5e\n", step, sqrt(dot(n, heat, heat)));
    }
    printf("centre %.5e\n", heat[n / 2]);
    fprintf(stderr, "time: %.4f s for %d iterations\n", omp_get_wtime() - start, iterations);

    free(row_start);
    free(column);
    free(value);
    free(heat);
    return 0;
}
