#include "sparse.h"

#include <stdio.h>
#include <stdlib.h>

void *allocate(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block) {
        perror("cg");
        exit(1);
    }
    return block;
}

void build_heat_matrix(int side, double rate, int *row_start, int *column, double *value) {
    int plane = side * side, n = plane * side, entries = 0;
    const int offset[7] = {-plane, -side, -1, 0, 1, side, plane};
    for (int row = 0; row < n; row++) {
        int x = row % side, y = row / side % side, z = row / plane;
        const int present[7] = {z > 0, y > 0, x > 0, 1, x + 1 < side, y + 1 < side, z + 1 < side};
        row_start[row] = entries;
        for (int k = 0; k < 7; k++) {
            if (!present[k]) continue;
            column[entries] = row + offset[k];
            value[entries++] = offset[k] == 0 ? 1.0 + 6.0 * rate : -rate;
        }
    }
    row_start[n] = entries;
}

void multiply(int n, const int *row_start, const int *column, const double *value, const double *x,
              double *y) {
#pragma omp parallel for schedule(static)
    for (int row = 0; row < n; row++) {
        double sum = 0.0;
        for (int k = row_start[row]; k < row_start[row + 1]; k++) sum += value[k] * x[column[k]];
        y[row] = sum;
    }
}

double dot(int n, const double *x, const double *y) {
    double sum = 0.0;
#pragma omp parallel for schedule(static) reduction(+ : sum)
    for (int i = 0; i < n; i++) sum += x[i] * y[i];
    return sum;
}

void combine(int n, double a, const double *x, double b, double *y) {
#pragma omp parallel for schedule(static)
    for (int i = 0; i < n; i++) y[i] = a * x[i] + b * y[i];
}
