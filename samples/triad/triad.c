// Memory bandwidth by the streaming triad, a = b + scale * c.
// Usage: triad [elements] [repeats]
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    long n = argc > 1 ? atol(argv[1]) : 20000003;
    int repeats = argc > 2 ? atoi(argv[2]) : 51;
    if (n < 1 || repeats < 1) {
        fprintf(stderr, "usage: triad [elements] [repeats]\n");
        return 1;
    }
    double *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), *c = calloc(n, sizeof *c);
    if (!a || !b || !c) {
        perror("triad");
        exit(1);
    }

    double start = omp_get_wtime(), best = 1e30;
#pragma omp parallel for
    for (long i = 0; i < n; i++) {
        b[i] = (double)(i % 1000);
        c[i] = (double)(i % 37);
    }

    for (int r = 1; r <= repeats; r++) {
        double scale = 0.5 * r, before = omp_get_wtime();
#pragma omp parallel for
        for (long i = 0; i < n; i++) a[i] = b[i] + scale * c[i];
        double elapsed = omp_get_wtime() - before;
        if (elapsed < best) best = elapsed;
    }

    double sum = 0.0;
#pragma omp parallel for reduction(+ : sum)
    for (long i = 0; i < n; i++) sum += a[i];
    printf("sum %.1f\n", sum);
    fprintf(stderr, "time: %.4f s\n", omp_get_wtime() - start);
    fprintf(stderr, "rate: %.1f GB/s\n", 3e-9 * sizeof(double) * (double)n / best);

    free(a);
    free(b);
    free(c);
    return 0;
}
