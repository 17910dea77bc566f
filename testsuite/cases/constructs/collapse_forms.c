// Collapsed nests: mixed directions and types, four levels, ragged and empty ranges.
// expect: all
#include "show.h"
static int cube[7][11][13][5];
static int grid[40][40];

static void rectangular(int rows, int columns) {
    int i = -1, j = -1;
#pragma omp parallel for collapse(2) lastprivate(i, j)
    for (i = rows - 1; i >= 0; i -= 2)
        for (j = 1; j <= columns; j += 3) grid[i][j] += i * 100 + j;
    printf("last %d %d\n", i, j);
#pragma omp parallel for collapse(2)
    for (unsigned char r = 0; r < 40; r++)
        for (long c = columns; c > 0; c--) grid[r][c] ^= (int)(r * c);
    SHOW("rectangular", grid);
}

static void deep(int planes) {
#pragma omp parallel for collapse(4)
    for (int p = 0; p < planes; p++)
        for (int q = 0; q < 11; q++)
            for (int r = 12; r >= 0; r--)
                for (int s = 0; s < 5; s++) cube[p][q][r][s] += ((p * 11 + q) * 13 + r) * 5 + s;
#pragma omp parallel for collapse(3)
    for (int p = 0; p < 7; p++)
        for (int q = 0; q < planes; q++)
            for (int r = 0; r < 13; r++)
                for (int s = 1; s < 5; s++) cube[p][q][r][s] += cube[p][q][r][s - 1];
    SHOW("deep", cube);
}

static void ragged(int n) {
#pragma omp parallel for collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = i; j < 2 * i + 1; j++) grid[i][j] += j - i + 1;
    SHOW("ragged", grid);
}

int main(void) {
    rectangular(37, 38);
    rectangular(1, 1);
    deep(7);
    deep(0);
    ragged(19);
    return 0;
}
