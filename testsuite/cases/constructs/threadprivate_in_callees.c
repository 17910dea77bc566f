// Threadprivate scratch that only callees name, in two loops that share those callees.
// expect: device
#include "show.h"

enum { N = 90, WIDTH = 12 };

static int window[WIDTH + 1], peak, a[N];
#pragma omp threadprivate(window, peak)

// The last element is never written, and is zero.
static void fill(int from) {
    for (int k = 0; k < WIDTH; k++) window[k] = (from * 5 + k * k) % 31;
}

static void scan(void) {
    for (int k = 0; k < WIDTH; k++)
        if (window[k] - window[k + 1] > peak) peak = window[k] - window[k + 1];
}

static void add_peaks(int shift) {
#pragma omp for
    for (int i = 0; i < N; i++) {
        fill(i + shift);
        peak = 0;
        scan();
        a[i] += peak;
    }
}

int main(void) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        peak = 3;
        fill(i);
        scan();
        a[i] = peak;
    }
#pragma omp parallel
    add_peaks(4);
    SHOW("a", a);
    return 0;
}
