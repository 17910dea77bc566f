// Partial results in slots indexed by thread id, which the host combines.
// expect: device
#include "show.h"

#include <omp.h>
#include <stdlib.h>

enum { N = 2003, BINS = 9, PADDING = 8 };

static int value[N];

static void padded_sums(int threads) {
    double *partial = calloc(threads, PADDING * sizeof *partial), sum = 0;
    for (int pass = 1; pass <= 2; pass++) {
#pragma omp parallel for
        for (int i = 0; i < N; i++)
            partial[omp_get_thread_num() * PADDING] += value[i] * 0.5 * pass;
    }
    for (int t = 0; t < threads; t++) sum += partial[t * PADDING];
    printf("sum %.1f\n", sum);
    free(partial);
}

static void histogram_rows(int threads) {
    long **bins = malloc(threads * sizeof *bins), total[BINS] = {0};
    for (int t = 0; t < threads; t++) bins[t] = calloc(BINS, sizeof **bins);
#pragma omp parallel
    {
        long *mine = bins[omp_get_thread_num()];
#pragma omp for
        for (int i = 0; i < N; i++) mine[value[i] % BINS] += i;
    }
    for (int t = 0; t < threads; t++) {
        for (int b = 0; b < BINS; b++) total[b] += bins[t][b];
        free(bins[t]);
    }
    SHOW("histogram", total);
    free(bins);
}

static void stored_after_loop(void) {
    int count[3] = {0}, best[3] = {0};
#pragma omp parallel num_threads(3)
    {
        int id = omp_get_thread_num(), mine = 0;
#pragma omp for
        for (int i = 0; i < N; i++) {
            mine += value[i] % 4 == 0;
            if (value[i] > best[id]) best[id] = value[i];
        }
        count[id] = mine;
    }
    int all = 0, largest = 0;
    for (int t = 0; t < 3; t++) {
        all += count[t];
        if (best[t] > largest) largest = best[t];
    }
    printf("%d multiples of four, largest %d\n", all, largest);
}

int main(void) {
    for (int i = 0; i < N; i++) value[i] = i * 613 % 4001;
    padded_sums(omp_get_max_threads());
    histogram_rows(omp_get_max_threads());
    stored_after_loop();
    return 0;
}
