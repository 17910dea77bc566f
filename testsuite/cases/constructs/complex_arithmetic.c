// Complex operators give the host's bits, also for infinities, zeros and mixed operands.
// expect: all
#include "show.h"

#include <complex.h>
#include <math.h>

enum { KINDS = 9, N = KINDS * KINDS * KINDS * KINDS, RESULTS = 10 };

typedef struct {
    char tag;
    float complex narrow;
} Cell;

static const double parts[KINDS] = {0.0, -0.0, 1.7, -0.3, 41.0, 3e20, -1e-9, INFINITY, NAN};
static double complex a[N], b[N], out[N][RESULTS];
static Cell cells[N];
static int tests[N];

static double complex squared(double complex z) {
    return z * z;
}

// The sign of a NaN is not specified.
static double plain(double x) {
    return isnan(x) ? 12345 : x;
}

int main(void) {
    for (int i = 0; i < N; i++) {
        __real__ a[i] = parts[i % KINDS];
        __imag__ a[i] = parts[i / KINDS % KINDS];
        __real__ b[i] = parts[i / KINDS / KINDS % KINDS];
        __imag__ b[i] = parts[i / KINDS / KINDS / KINDS];
    }
    double complex shift = 0.5 - 2 * I;
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        double complex x = a[i], y = b[i], *to = out[i];
        double r = creal(y);
        *to++ = x * y;
        *to++ = x / y;
        *to++ = r * x + shift;
        *to++ = r - x / r;
        *to++ = r / x;
        *to++ = -squared(conj(x)) - ~y;
        *to = x;
        *to++ *= 3;
        *to++ = (float complex)x / (float complex)y;
        *to++ = x ? y : r;
        __real__ *to = __imag__(x + y);
        __imag__ *to = (double)x + cimag(shift);
        cells[i].narrow = x;
        cells[i].narrow *= (float complex)y;
        tests[i] = (x == y) + 2 * (x != r) + 4 * !x + 8 * (x && y) + 16 * (_Bool)y + 64 * (r == x);
        if (y) tests[i] += 32;
    }
    static double shown[RESULTS + 1][N][2];
    for (int k = 0; k <= RESULTS; k++) {
        for (int i = 0; i < N; i++) {
            double complex z = k < RESULTS ? out[i][k] : cells[i].narrow;
            shown[k][i][0] = plain(creal(z));
            shown[k][i][1] = plain(cimag(z));
        }
        SHOW("result", shown[k]);
    }
    SHOW("tests", tests);
    return 0;
}
