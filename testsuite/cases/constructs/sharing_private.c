// private and firstprivate copies of scalars, arrays, structs, globals and pointers.
// expect: device
#include "show.h"
#define N 503
struct range {
    short low;
    long high;
};
static long out[N];
static int global = 17;

static void originals_survive(void) {
    int scalar = 5, array[3] = {1, 2, 3};
    struct range range = {7, 9};
#pragma omp parallel for private(scalar, array, range, global)
    for (int i = 0; i < N; i++) {
        global = i % 5;
        scalar = i * global;
        for (int k = 0; k < 3; k++) array[k] = scalar + k;
        range.high = array[i % 3];
        out[i] = range.high;
    }
    printf("kept %d %d %ld %d\n", scalar, array[1], range.high, global);
    SHOW("private", out);
}

static void copies_start_filled(long *target) {
    int weights[100];
    struct range range = {-3, 1L << 40};
    for (int k = 0; k < 100; k++) weights[k] = k * k;
#pragma omp parallel for firstprivate(weights, range, global, target)
    for (int i = 0; i < N; i++) {
        weights[i % 100] += i;
        target[i] += weights[i % 100] + weights[(i + 1) % 100] * range.low + range.high + global;
        weights[i % 100] -= i;
    }
    SHOW("firstprivate", out);
}

static void defaults(int n) {
    int offset = 11, scratch;
    static const int table[4] = {2, 3, 5, 7};
#pragma omp parallel for default(none) shared(out, n, table) firstprivate(offset) private(scratch)
    for (int i = 0; i < n; i++) {
        scratch = table[i & 3];
        out[i] = out[i] * scratch + offset;
    }
#pragma omp parallel for default(shared)
    for (int i = 0; i < n; i++) {
        int offset = i;
        out[i] += offset;
    }
    SHOW("default", out);
}

int main(void) {
    originals_survive();
    copies_start_filled(out);
    defaults(N);
    return 0;
}
