// Threadprivate and large private arrays that each iteration fills before it reads them.
// expect: device
#include "show.h"

enum { LINES = 70, LENGTH = 50, LARGE = 80000 };

static long line[LENGTH], offset;
#pragma omp threadprivate(line, offset)

static long grid[LINES][LENGTH];

static void load(int row) {
    for (int i = 0; i < LENGTH; i++) line[i] = grid[row][i] + row + i + offset;
}

static void sweep(void) {
    for (int i = 1; i < LENGTH; i++) line[i] = (line[i] + 3 * line[i - 1]) % 10007;
}

int main(void) {
    for (int step = 0; step < 3; step++) {
        offset = 5 * step + 1;
#pragma omp parallel for copyin(offset)
        for (int row = 0; row < LINES; row++) {
            load(row);
            sweep();
            for (int i = 0; i < LENGTH; i++) grid[row][i] = line[LENGTH - 1 - i];
        }
    }
    SHOW("grid", grid);

    long sum = 0;
#pragma omp parallel
    {
        long table[LARGE];
#pragma omp for reduction(+ : sum)
        for (int row = 0; row < LINES; row++) {
            for (int i = 0; i < LARGE; i += 1000) table[i] = grid[row][i % 49] + i;
            for (int i = 0; i < LENGTH; i++) sum += table[grid[row][i] % 80 * 1000];
        }
    }
    printf("%ld\n", sum);
    return 0;
}
