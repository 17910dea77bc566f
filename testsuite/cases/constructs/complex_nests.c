// Complex numbers in inner loops, private variables, constants and past jumps.
// expect: all
#include "show.h"

#include <complex.h>

enum { N = 37 };

static float complex a[N][N], b[N][N], c[N][N];

static double complex turned(double complex z, int quarters) {
    static const double complex units[4] = {1, I, -1, -I};
    switch (quarters % 5) {
    case 4:; double complex half = 0.5; return z * half;
    default: return z * units[quarters % 5];
    }
}

static void multiply(int n, float complex (*out)[n], float complex (*x)[n], float complex (*y)[n],
                     float complex scale) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            float complex sum = 0;
            for (int k = 0; k < n; k++) sum += x[i][k] * conjf(y[k][j]);
            out[i][j] = scale * sum + out[i][j];
        }
}

int main(void) {
    double complex value, last = 0, total = 0;
#pragma omp parallel for private(value) lastprivate(last)
    for (int i = 0; i < N; i++) {
        value = i % 5 + 2 * I;
        for (int j = 0; j < N; j++) {
            a[i][j] = turned(value, j);
            b[j][i] = value - j;
        }
        last = value;
    }
    multiply(N, c, a, b, 2 - I);
#pragma omp parallel for simd reduction(+ : total)
    for (int i = 0; i < N * N; i++) total += c[i / N][i % N];
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        double complex row = 0;
#pragma omp simd reduction(+ : row)
        for (int j = 0; j < N; j++) row += c[i][j];
        c[i][0] = row;
    }
    SHOW("c", c);
    printf("%g %g %.1f %.1f\n", creal(last), cimag(last), creal(total), cimag(total));
    return 0;
}
