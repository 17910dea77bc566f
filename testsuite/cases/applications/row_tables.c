// Row tables of two to four levels, with a block for each row, that change between loops.
// expect: all
#include "show.h"

#include <stdlib.h>

enum { FIELDS = 2, PLANES = 5, ROWS = 9, COLUMNS = 13 };

static double ***make_grid(int seed) {
    double ***grid = malloc(PLANES * sizeof *grid);
    for (int k = 0; k < PLANES; k++) {
        grid[k] = malloc(ROWS * sizeof **grid);
        for (int j = 0; j < ROWS; j++) {
            grid[k][j] = malloc(COLUMNS * sizeof ***grid);
            for (int i = 0; i < COLUMNS; i++) grid[k][j][i] = (seed + k * 7 + j * 3 + i * i) % 19;
        }
    }
    return grid;
}

static void smooth(double ***out, double ***in) {
#pragma omp parallel for
    for (int k = 1; k < PLANES - 1; k++)
        for (int j = 1; j < ROWS - 1; j++)
            for (int i = 1; i < COLUMNS - 1; i++)
                out[k][j][i] =
                    (in[k - 1][j][i] + in[k + 1][j][i] + in[k][j - 1][i] + in[k][j][i + 1]) / 4;
}

static double weigh(double ****fields) {
    double sum = 0;
#pragma omp parallel for collapse(2) reduction(+ : sum)
    for (int f = 0; f < FIELDS; f++)
        for (int k = 0; k < PLANES; k++)
            for (int j = 0; j < ROWS; j++)
                for (int i = 0; i < COLUMNS; i++) sum += fields[f][k][j][i] * (f + k + 2 * j + i);
    return sum;
}

static void grids(void) {
    double ***fields[FIELDS] = {make_grid(1), make_grid(2)};
    for (int step = 0; step < 4; step++) {
        smooth(fields[(step + 1) % 2], fields[step % 2]);
        double **plane = fields[0][2], *row = plane[1];
        plane[1] = plane[step + 2];
        plane[step + 2] = row;
        row[3] += 64;
        printf("step %d: %.8f\n", step, weigh(fields));
    }
    show_bytes("row", fields[1][2][4], COLUMNS * sizeof(double));
}

// Empty rows are null, and rows grow by realloc.
static void ragged(void) {
    enum { N = 40 };
    int *row[N] = {0}, length[N] = {0}, largest[N];
    for (int round = 1; round <= 3; round++) {
        for (int r = 0; r < N; r += round + 1) {
            row[r] = realloc(row[r], (length[r] + r + 1) * sizeof(int));
            for (int i = 0; i <= r; i++) row[r][length[r]++] = (i * 37 + r) % 23;
        }
#pragma omp parallel for
        for (int r = 0; r < N; r++) {
            largest[r] = 0;
            for (int i = 0; i < length[r]; i++) {
                row[r][i] += round * (i % 3);
                if (row[r][i] > row[r][largest[r]]) largest[r] = i;
            }
        }
        long sum = 0;
        for (int r = 0; r < N; r++) sum += row[r] ? row[r][largest[r]] * (largest[r] + 1) : -1;
        printf("round %d: %ld\n", round, sum);
    }
    for (int r = 0; r < N; r++) free(row[r]);
}

int main(void) {
    grids();
    ragged();
    return 0;
}
