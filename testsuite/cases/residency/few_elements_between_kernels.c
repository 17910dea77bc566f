// The host reads and writes single elements and short runs, directly and through helpers.
// expect: all
// max-bytes-moved: 120000
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 100, COLUMNS = 200, N = ROWS * COLUMNS };
static unsigned table[N];

static unsigned peek(const unsigned *values, int at) {
    return values[at];
}

static void poke(int at, unsigned value) {
    table[at] += value;
}

static void clear_row(unsigned *values, int row, int columns) {
    for (int j = 0; j < columns; j++) values[row * columns + j] = 0;
}

int main(void) {
    unsigned copy[4];
    size_t n = N;
#pragma omp parallel for
    for (int i = 0; i < N; i++) table[i] = i;
    for (int t = 0; t < 12; t++) {
#pragma omp parallel for
        for (int i = 0; i < N; i++) table[i] = table[i] * 5 + i;
        if (t % 4 == 0) printf("%u %u\n", table[t * 7], peek(table + 5, N / 2));
        if (t % 4 == 1) poke(N - 1 - t, table[(size_t)t * 991 % n]);
        if (t % 4 == 2) clear_row(table, t, COLUMNS);
        if (t % 4 == 3) {
            memcpy(copy, &table[t * COLUMNS - 2], sizeof copy);
            printf("%u %u %u\n", copy[0], copy[3], table[N + 1 - t]);
        }
    }
    unsigned sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++) sum += table[i] * i;
    printf("%u\n", sum);
    return 0;
}
