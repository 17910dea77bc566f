// Private arrays that are initialised, two-dimensional, or too large for a GPU thread's stack.
// expect: all
#include "show.h"
#define N 67
#define LARGE 150000
static unsigned out[N];

static unsigned fold(const unsigned *values, int n, int stride) {
    unsigned hash = 0;
    for (int k = 0; k < n; k += stride) hash = hash * 31 + values[k];
    return hash;
}

static void initialised(void) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        unsigned partly[40] = {1, [7] = i, 3};
        char text[] = "kernel";
        int square[3][3] = {{i}, {0, 2 * i}};
        partly[i % 40] += text[i % 7] + square[i % 3][i % 2];
        out[i] = fold(partly, 40, 1) + (unsigned)sizeof partly;
    }
    SHOW("initialised", out);
}

static void line_buffer(void) {
    unsigned line[2048];
#pragma omp parallel for private(line)
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < 2048; k++) line[k] = out[i] + k * i;
        out[i] = fold(line, 2048, 3);
    }
    SHOW("line", out);
}

static void large(void) {
#pragma omp parallel for
    for (int i = 0; i < 9; i++) {
        unsigned scratch[LARGE];
        for (int k = 0; k < LARGE; k++) scratch[k] = out[i] ^ k;
        out[i] = fold(scratch, LARGE, 101);
    }
    SHOW("large", out);
}

int main(void) {
    initialised();
    line_buffer();
    large();
    return 0;
}
