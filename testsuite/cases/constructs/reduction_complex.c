// Devices have no complex type, so sums and products of them stay right on the CPU.
// expect: any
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
    return 0;
}
