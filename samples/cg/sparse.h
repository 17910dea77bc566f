// Sparse matrices in compressed rows, and the vector operations that go with them.
#ifndef SPARSE_H
#define SPARSE_H

#include <stddef.h>

// Zeroed memory; exits when there is none.
void *allocate(size_t count, size_t size);

// Fills in I - rate * Laplacian for a cube of side^3 cells: at most seven entries a row.
void build_heat_matrix(int side, double rate, int *row_start, int *column, double *value);

// y = A x
void multiply(int n, const int *row_start, const int *column, const double *value, const double *x,
              double *y);

double dot(int n, const double *x, const double *y);

// y = a x + b y
void combine(int n, double a, const double *x, double b, double *y);

#endif
