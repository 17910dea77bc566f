// Sums and products of complex numbers, alone and in arrays.
// expect: all
#include <complex.h>
#include <stdio.h>
#define N 403
static double complex z[N];

int main(void) {
    double complex sum = 1.0 + 2.0 * I;
    float complex turn = 3.0f;
#pragma omp parallel for
    for (int i = 0; i < N; i++) z[i] = i % 7 + (i % 5) * I;
#pragma omp parallel for reduction(+ : sum) reduction(* : turn)
    for (int i = 0; i < N; i++) {
        sum += z[i] * conj(z[N - 1 - i]);
        turn *= i % 50 == 0 ? 1.0f + I : 1.0f;
    }
    printf("%.0f %.0f %.0f %.0f\n", creal(sum), cimag(sum), crealf(turn), cimagf(turn));

    double complex bins[3] = {I, 0, 1};
#pragma omp parallel for reduction(+ : bins)
    for (int i = 0; i < N; i++) bins[i % 3] += z[i];
    for (int k = 0; k < 3; k++) printf("%.0f %.0f\n", creal(bins[k]), cimag(bins[k]));
#pragma omp parallel
    {
#pragma omp for reduction(- : sum)
        for (int i = 0; i < N; i++) sum -= 2 * z[i];
    }
    printf("%.0f %.0f\n", creal(sum), cimag(sum));
    return 0;
}
