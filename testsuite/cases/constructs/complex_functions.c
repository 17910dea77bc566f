// The functions of <complex.h> agree with the host's to within rounding.
// expect: all
#include <complex.h>
#include <math.h>
#include <stdio.h>

enum { KINDS = 10, N = KINDS * KINDS, RESULTS = 11 };

static const double parts[KINDS] = {0.0, -0.0, 0.6, -0.8, 1.0, -7.5, 1e-9, 30.0, 709.9, -1e5};

static void apply(double complex z, double complex *to) {
    *to++ = cexp(z);
    *to++ = clog(z);
    *to++ = csqrt(z);
    *to++ = csin(z);
    *to++ = ccos(z);
    *to++ = csinh(z);
    *to++ = ccosh(z);
    *to++ = cpow(z + 2, 1.5 - 0.25 * I);
    *to++ = cabs(z) + carg(z) * I;
    *to++ = csqrtf((float complex)z);
    *to = cabsf((float complex)z) + cimagf(conjf((float complex)z)) * I;
}

static double finite_size(double x) {
    return isinf(x) ? 0 : fabs(x);
}

static int is_close(double x, double y, double tolerance) {
    return x == y || fabs(x - y) <= tolerance;
}

int main(void) {
    static double complex z[N], out[N][RESULTS];
    for (int i = 0; i < N; i++) {
        __real__ z[i] = parts[i % KINDS];
        __imag__ z[i] = parts[i / KINDS];
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) apply(z[i], out[i]);
    int agreeing = 0;
    for (int i = 0; i < N; i++) {
        double complex wanted[RESULTS];
        apply(z[i], wanted);
        for (int k = 0; k < RESULTS; k++) {
            double size = fmax(finite_size(creal(wanted[k])), finite_size(cimag(wanted[k])));
            double tolerance = size * (k < 9 ? 1e-13 : 1e-6);
            if (is_close(creal(out[i][k]), creal(wanted[k]), tolerance) &&
                is_close(cimag(out[i][k]), cimag(wanted[k]), tolerance))
                agreeing++;
            else
                printf("function %d differs at %g, %g\n", k, creal(z[i]), cimag(z[i]));
        }
    }
    printf("%d agree\n", agreeing);
    return 0;
}
