// The ft sample, ported to OpenMP offloading.
// Usage: ft [points per side] [time steps]
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_SIDE 512
#define DIFFUSION 1e-4

typedef struct {
    double re, im;
} Complex;

enum { FORWARD = -1, INVERSE = 1 };

// Stockham's FFT, which goes back and forth between two lines. Returns the one with the result.
static Complex *transform_line(int n, int sign, const Complex *root, Complex *x, Complex *y) {
    for (int half = n / 2, span = 1; half >= 1; half /= 2, span *= 2) {
        for (int p = 0; p < half; p++) {
            Complex w = {root[p * span].re, sign * root[p * span].im};
            for (int q = 0; q < span; q++) {
                Complex a = x[q + span * p], b = x[q + span * (p + half)];
                Complex d = {a.re - b.re, a.im - b.im};
                y[q + span * 2 * p] = (Complex){a.re + b.re, a.im + b.im};
                y[q + span * (2 * p + 1)] =
                    (Complex){d.re * w.re - d.im * w.im, d.re * w.im + d.im * w.re};
            }
        }
        Complex *old = x;
        x = y;
        y = old;
    }
    return x;
}

// Transforms every line whose points lie `stride` apart. `in` may be `out`.
static void transform_axis(int n, int stride, int sign, const Complex *root, const Complex *in,
                           Complex *out) {
#pragma omp target teams distribute parallel for simd
    for (int l = 0; l < n * n; l++) {
        Complex line[MAX_SIDE], work[MAX_SIDE];
        int first = l / stride * stride * n + l % stride;
        for (int i = 0; i < n; i++) line[i] = in[first + i * stride];
        const Complex *result = transform_line(n, sign, root, line, work);
        for (int i = 0; i < n; i++) out[first + i * stride] = result[i];
    }
}

static void transform(int n, int sign, const Complex *root, const Complex *in, Complex *out) {
    transform_axis(n, 1, sign, root, in, out);
    transform_axis(n, n, sign, root, out, out);
    transform_axis(n, n * n, sign, root, out, out);
}

static void evolve(int n, const double *decay, Complex *spectrum) {
#pragma omp target teams distribute parallel for simd collapse(3)
    for (int k = 0; k < n; k++) {
        for (int j = 0; j < n; j++) {
            for (int i = 0; i < n; i++) {
                double factor = decay[k] * decay[j] * decay[i];
                spectrum[(k * n + j) * n + i].re *= factor;
                spectrum[(k * n + j) * n + i].im *= factor;
            }
        }
    }
}

// The mean of 1024 scattered points of an inverse transform, which is n^3 times too large.
static Complex checksum(int n, const Complex *field) {
    double re = 0.0, im = 0.0, scale = 1.0 / (1024.0 * n * n * n);
#pragma omp target teams distribute parallel for simd reduction(+ : re, im)
    for (int s = 0; s < 1024; s++) {
        int at = (7 * s % n * n + s / 3 % n) * n + s / 11 % n;
        re += field[at].re;
        im += field[at].im;
    }
    return (Complex){re * scale, im * scale};
}

static void set_up(int n, Complex *root, double *decay, Complex *field) {
    for (int i = 0; i < n; i++) {
        double angle = 2.0 * acos(-1.0) * i / n;
        int wave = i < n / 2 ? i : n - i;
        root[i] = (Complex){cos(angle), sin(angle)};
        decay[i] = exp(-DIFFUSION * wave * wave);
    }
    unsigned seed = 1;
    for (int i = 0; i < n * n * n; i++) {
        seed = seed * 1664525u + 1013904223u;
        field[i] = (Complex){(seed >> 20) / 4096.0, (seed >> 8 & 4095) / 4096.0};
    }
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 128;
    int steps = argc > 2 ? atoi(argv[2]) : 6;
    if (n < 2 || n > MAX_SIDE || (n & (n - 1)) != 0 || steps < 0) {
        fprintf(stderr, "usage: ft [points per side, a power of two from 2 to 512] [time steps]\n");
        return 1;
    }
    Complex root[MAX_SIDE];
    double decay[MAX_SIDE];
    Complex *field = malloc(sizeof(Complex) * n * n * n);
    Complex *spectrum = malloc(sizeof(Complex) * n * n * n);
    if (!field || !spectrum) {
        perror("ft");
        exit(1);
    }
    set_up(n, root, decay, field);

    double start = omp_get_wtime();
#pragma omp target enter data map(to : root[0 : n], decay[0 : n], field[0 : n * n * n])            \
    map(alloc : spectrum[0 : n * n * n])
    transform(n, FORWARD, root, field, spectrum);
    for (int step = 1; step <= steps; step++) {
        evolve(n, decay, spectrum);
        transform(n, INVERSE, root, spectrum, field);
        Complex sum = checksum(n, field);
        printf("step %d: checksum %.7f %.7f\n", step, sum.re, sum.im);
    }
    fprintf(stderr, "time: %.4f s\n", omp_get_wtime() - start);

#pragma omp target exit data map(delete : root[0 : n], decay[0 : n], field[0 : n * n * n],         \
                                     spectrum[0 : n * n * n])
    free(field);
    free(spectrum);
    return 0;
}
