// Each row waits for the flag of the row above, which would hang a device.
// expect: any
#include "show.h"

enum { ROWS = 12, COLUMNS = 40 };

static int grid[ROWS][COLUMNS], done[ROWS];

static void relax(int row) {
    for (int j = 1; j < COLUMNS; j++)
        grid[row][j] = (grid[row][j] + grid[row - 1][j] + grid[row][j - 1]) % 1009;
}

int main(void) {
#pragma omp parallel for
    for (int row = 0; row < ROWS; row++)
        for (int j = 0; j < COLUMNS; j++) grid[row][j] = row * j + 1;

    done[0] = 1;
#pragma omp parallel for schedule(static)
    for (int row = 1; row < ROWS; row++) {
        while (done[row - 1] < 1) {
#pragma omp flush
        }
#pragma omp flush
        relax(row);
#pragma omp flush
        done[row] = 1;
#pragma omp flush
    }
    SHOW("by flush", grid);

    done[0] = 2;
#pragma omp parallel for schedule(static)
    for (int row = 1; row < ROWS; row++) {
        for (int seen = 0; seen < 2;) {
#pragma omp atomic read seq_cst
            seen = done[row - 1];
        }
        relax(row);
#pragma omp atomic write seq_cst
        done[row] = 2;
    }
    SHOW("by atomics", grid);
    return 0;
}
