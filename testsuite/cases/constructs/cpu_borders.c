// Tests on counters, clamps and wrap-arounds keep their meaning when a loop's interior is split
// off, and its last vector overlaps the one before, at every size from none to several vectors.
// expect: all
// cflags: -O3 -march=native -ffp-contract=off
#include "show.h"

enum { MOST = 70, LINE = 1100 };

static float in[MOST * MOST], out[MOST * MOST];
static int line[LINE], other[LINE];

static void guarded(int rows, int columns, const float *from, float *to) {
#pragma omp parallel for
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++) {
            int at = i * columns + j;
            float sum = from[at];
            if (i > 0 && j + 2 < columns) sum += from[at - columns + 2];
            if (i != rows - 1) sum -= from[at + columns];
            sum += j == 0 || j >= columns - 1 ? 0.5f : from[at - 1] * from[at + 1];
            to[at] = sum;
        }
    }
}

static void wrapped(int rows, int columns, const float *from, float *to) {
#pragma omp parallel for collapse(2)
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++) {
            int above = i > 0 ? i - 1 : 0, left = (j - 1 + columns) % columns;
            to[i * columns + j] +=
                from[above * columns + left] - from[i * columns + (j + 1) % columns];
        }
    }
}

static long skipping(unsigned long count) {
    long total = 0;
#pragma omp parallel for reduction(+ : total)
    for (unsigned long i = 0; i < count; i++) {
        if (i < 3 || i + 1 == count) continue;
        other[i] = line[i - 3] + line[(i + 2) % 1000] + (int)(i % 1000);
        total += other[i];
    }
    return total;
}

int main(void) {
    static const int sizes[] = {1, 2, 3, 15, 16, 17, 18, 19, 33, 50, MOST};
    for (int i = 0; i < MOST * MOST; i++) in[i] = (float)(i * 37 % 101) / 8;
    for (int i = 0; i < LINE; i++) line[i] = i * 13 % 47;
    for (int k = 0; k < 11; k++) {
        guarded(sizes[10 - k], sizes[k], in, out);
        wrapped(sizes[k] / 2 + 1, sizes[k], in, out);
        SHOW("grid", out);
        printf("%ld\n", skipping(sizes[k] * 15));
    }
    SHOW("line", other);
    return 0;
}
