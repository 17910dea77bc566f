// Every test and increment that a canonical loop may have.
// expect: all
#include "show.h"
#define N 211
static int hits[N];

static void upward(int low, int high, int step) {
    int i;
#pragma omp parallel for
    for (i = low; i < high; ++i) hits[i] += 1;
#pragma omp parallel for
    for (i = low; i <= high; i += step) hits[i] += 2;
#pragma omp parallel for
    for (i = low; high > i; i = i + step) hits[i] += 4;
#pragma omp parallel for
    for (i = low; high >= i; i = step + i) hits[i] += 8;
#pragma omp parallel for
    for (i = low; i < high; i -= -step) hits[i] += 16;
    SHOW("upward", hits);
}

static void downward(int low, int high, int step) {
    int i;
#pragma omp parallel for
    for (i = high; i > low; i--) hits[i] += 32;
#pragma omp parallel for
    for (i = high; i >= low; --i) hits[i] += 64;
#pragma omp parallel for
    for (i = high; low < i; i -= step) hits[i] += 128;
#pragma omp parallel for
    for (i = high; low <= i; i = i - step) hits[i] += 256;
#pragma omp parallel for
    for (i = high; i > low; i += -step) hits[i] += 512;
    SHOW("downward", hits);
}

static void unequal(int low, int high) {
#pragma omp parallel for
    for (int i = low; i != high; i++) hits[i] += 1024;
#pragma omp parallel for
    for (int i = high; low != i; i -= 1) hits[i] += 2048;
    SHOW("unequal", hits);
}

int main(void) {
    const int bounds[][3] = {{0, N - 1, 1}, {3, 200, 7}, {5, 103, 49}, {9, 9, 2}, {7, 12, 100}};
    for (int k = 0; k < 5; k++) {
        upward(bounds[k][0], bounds[k][1], bounds[k][2]);
        downward(bounds[k][0], bounds[k][1], bounds[k][2]);
        unequal(bounds[k][0], bounds[k][1]);
    }
    return 0;
}
