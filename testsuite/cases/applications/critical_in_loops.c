// Critical sections inside a loop that only add, or keep an extreme.
// expect: device
#include "show.h"

#include <math.h>
#include <stdlib.h>

enum { N = 1500, BINS = 17 };

static long deposited;

static void deposit(double *grid, int cell, double charge) {
#pragma omp critical(grid)
    {
        grid[cell] += charge * 0.75;
        grid[(cell + 1) % BINS] += charge * 0.25;
        deposited++;
    }
}

int main(void) {
    static int value[N];
    for (int i = 0; i < N; i++) value[i] = i * 211 % 1499 + 5;

    long sum = 3;
    int largest = 0;
    double smallest = 1e9;
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
#pragma omp critical
        {
            sum = sum + value[i];
            if (value[i] > largest) largest = value[i];
        }
        if (i % 3 == 1) {
#pragma omp critical(low)
            smallest = fmin(smallest, value[i] * 0.5);
        }
    }
    printf("%ld %d %.1f\n", sum, largest, smallest);

    int histogram[BINS] = {0}, peak[BINS] = {0};
#pragma omp parallel for schedule(dynamic, 16)
    for (int i = 0; i < N; i++) {
        int bin = value[i] % BINS;
#pragma omp critical
        {
            histogram[bin]++;
            if (peak[bin] < i) peak[bin] = i;
        }
    }
    SHOW("histogram", histogram);
    SHOW("peak", peak);

    double *grid = calloc(BINS, sizeof *grid);
#pragma omp parallel for
    for (int i = 0; i < N; i++) deposit(grid, value[i] % BINS, i % 8);
    show_bytes("grid", grid, BINS * sizeof *grid);
    printf("%ld deposits\n", deposited);
    free(grid);
    return 0;
}
