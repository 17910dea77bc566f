// Private accumulators that each thread merges after the loop, by critical or atomic.
// expect: device
#include "show.h"

enum { N = 1009, BINS = 10 };

static int value[N];

static void scalars(void) {
    double sum = 0.5;
    int largest = -5000, odd = 100;
#pragma omp parallel
    {
        double my_sum = 0;
        int my_largest = -5000, my_odd = 0;
#pragma omp for nowait
        for (int i = 0; i < N; i++) {
            my_sum += value[i] * 0.25;
            if (value[i] > my_largest) my_largest = value[i];
            my_odd += value[i] & 1;
        }
#pragma omp critical
        {
            sum += my_sum;
            if (largest < my_largest) largest = my_largest;
        }
#pragma omp atomic
        odd += my_odd;
    }
    printf("%.2f %d %d\n", sum, largest, odd);
}

// The private histogram gathers over several loops before it is merged.
static void arrays(void) {
    long count[BINS] = {7}, weight[BINS] = {0}, mine[BINS];
#pragma omp parallel private(mine)
    {
        long my_weight[BINS] = {0};
        for (int b = 0; b < BINS; b++) mine[b] = 0;
        for (int pass = 1; pass <= 3; pass++) {
#pragma omp for
            for (int i = 0; i < N; i++) {
                int bin = -value[i] * pass % BINS;
                mine[bin]++;
                my_weight[bin] += i;
            }
        }
#pragma omp critical(histogram)
        for (int b = 0; b < BINS; b++) count[b] += mine[b];
        for (int b = 0; b < BINS; b++) {
#pragma omp atomic
            weight[b] += my_weight[b];
        }
    }
    SHOW("count", count);
    SHOW("weight", weight);
}

static void members(void) {
    struct Pair {
        double re, im;
    } sums[2] = {{0, 0}, {1, 2}};
#pragma omp parallel
    {
        struct Pair mine = {0, 0};
#pragma omp for nowait
        for (int i = 0; i < N; i++) {
            mine.re = mine.re + value[i];
            mine.im = mine.im - value[i * 3 % N] * i;
        }
#pragma omp critical
        {
            sums[1].re += mine.re;
            sums[1].im += mine.im;
        }
    }
    printf("%.1f %.1f\n", sums[1].re, sums[1].im);
}

int main(void) {
    for (int i = 0; i < N; i++) value[i] = -3 - i * 89 % 997;
    scalars();
    arrays();
    members();
    return 0;
}
