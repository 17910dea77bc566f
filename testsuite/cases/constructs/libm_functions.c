// libm in both precisions: exact functions bit for bit, the others to a few digits.
// expect: all
#include "show.h"
#include <math.h>
#include <stdlib.h>
#define N 41
static double exact[N][16];
static float exact_float[N][6];
static long whole[N][8];

static void correctly_rounded(void) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        double x = (i - 20) * 0.25 + 0.125 * (i % 2), *r = exact[i];
        float f = (float)i / 7.0f;
        int exponent;
        r[0] = floor(x), r[1] = ceil(x), r[2] = trunc(x), r[3] = round(x), r[4] = rint(x);
        r[5] = fmod(x, 0.75), r[6] = remainder(x, 0.75), r[7] = copysign(2.0, x);
        r[8] = sqrt(f), r[9] = fma(x, 0.1, 0.3), r[10] = ldexp(x, i), r[11] = fdim(x, 1.0);
        r[12] = frexp(x, &exponent), r[13] = modf(x, &r[14]), r[15] = nextafter(x, 100.0);
        float *s = exact_float[i];
        s[0] = sqrtf(f), s[1] = fabsf(f - 3.0f), s[2] = floorf(f), s[3] = fmodf(f, 0.3f);
        s[4] = 1.0f / (f + 3.0f), s[5] = f * 1e-39f;
        long *w = whole[i];
        w[0] = lround(x), w[1] = lrint(x), w[2] = exponent, w[3] = abs(i - 9) - 20;
        w[4] = labs(i - (1L << 40)), w[5] = !!isnan(sqrt(x)), w[6] = !!isinf(1.0 / x);
        w[7] = !!signbit(x) + 2 * !!isfinite(i % 2 ? HUGE_VAL : x);
    }
    SHOW("double", exact);
    SHOW("float", exact_float);
    SHOW("integer", whole);
}

static void approximate(void) {
    double sums[6] = {0};
#pragma omp parallel for reduction(+ : sums)
    for (int i = 1; i < N; i++) {
        double x = i / (double)N;
        float f = (float)x;
        sums[0] += sin(x) + cos(x) + tan(x) + asin(x) + acos(x) + atan(x) + atan2(x, M_PI);
        sums[1] += sinh(x) + cosh(x) + tanh(x) + asinh(x) + acosh(1 + x) + atanh(x);
        sums[2] += exp(x) + exp2(x) + expm1(x) + log(i) + log2(x) + log10(x) + log1p(x);
        sums[3] += pow(x, 3) + pow(2, x) + cbrt(x) + hypot(x, i) + erf(x) + erfc(2 * x);
        sums[4] += tgamma(x);
        sums[5] += sinf(f) + cosf(f) + expf(f) + logf(f) + powf(f, 1.5f) + tanhf(f);
    }
    printf("%.8f %.8f %.8f %.8f %.8f %.2f\n", sums[0], sums[1], sums[2], sums[3], sums[4], sums[5]);
}

int main(void) {
    correctly_rounded();
    approximate();
    return 0;
}
