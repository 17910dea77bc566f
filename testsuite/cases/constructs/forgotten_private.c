// Scratch scalars left shared: inner indices, temporaries, an accumulator and a global.
// expect: all
// The ordinary build would race, so the team has one thread; a kernel still has many.
#include "show.h"
#include <omp.h>
#define ROWS 37
#define COLUMNS 43
static int a[ROWS][COLUMNS];
static long totals[ROWS];
static int file_scope;

static void inner_indices(void) {
    int i, j = 0, k;
#pragma omp parallel for
    for (i = 0; i < ROWS; i++)
        for (j = 0; j < COLUMNS; j++)
            for (k = 0; k < 3; k++) a[i][j] += i * k + j;
    printf("j %d\n", j);
    SHOW("indices", a);
}

static void accumulator(void) {
    long sum = -1;
    const int *row;
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++) {
        row = a[i];
        sum = 0;
        for (int j = 0; j < COLUMNS; j++) sum += row[j];
        totals[i] = sum;
    }
    printf("sum %ld\n", sum);
    SHOW("accumulator", totals);
}

static void both_branches(int rows) {
    double weight = 0.25;
#pragma omp parallel for
    for (int i = 0; i < rows; i++) {
        if (i % 3)
            weight = i;
        else
            weight = -2.0 * i;
        file_scope = i + 1;
        totals[i] += (long)weight * file_scope;
    }
    printf("weight %.2f global %d\n", weight, file_scope);
    SHOW("branches", totals);
}

static void in_a_team(void) {
    int j, t;
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < ROWS; i++) {
            for (j = 0; j < COLUMNS / 2; j++) {
                t = a[i][j];
                a[i][j] = a[i][COLUMNS - 1 - j];
                a[i][COLUMNS - 1 - j] = t;
            }
        }
    }
    SHOW("team", a);
}

int main(void) {
    omp_set_num_threads(1);
    inner_indices();
    accumulator();
    both_branches(ROWS);
    both_branches(0);
    in_a_team();
    return 0;
}
