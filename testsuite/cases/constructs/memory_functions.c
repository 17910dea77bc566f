// memset and memcpy on scratch arrays, rows and structs.
// expect: all
#include <string.h>

#include "show.h"
#define N 60
#define WIDTH 13
static double rows[N][WIDTH], copies[N][WIDTH];

typedef struct {
    int counts[4];
} Tally;

static int first_after_clearing(Tally tally) {
    memset(tally.counts, 0, sizeof tally.counts);
    return tally.counts[0];
}

int main(void) {
    Tally tally = {{1, 2, 3, 4}};
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        double scratch[WIDTH];
        memset(scratch, 0, sizeof scratch);
        scratch[i % WIDTH] = i + first_after_clearing(tally);
        double *row = memcpy(rows[i], scratch, sizeof scratch);
        row[0] += 0.5;
    }
    SHOW("rows", rows);

#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        unsigned long long bits;
        memcpy(&bits, &rows[i][0], sizeof bits);
        memset(copies[i], (int)(bits >> 52) + 256, sizeof copies[i]);
        memcpy(copies[i], rows[N - 1 - i], i % WIDTH * sizeof(double));
    }
    SHOW("copies", copies);
    return 0;
}
