// The ways to write a loop under target, teams, distribute and loop.
// expect: all
#include "show.h"

enum { ROWS = 23, COLUMNS = 37 };

#pragma omp declare target
int bias = 3;
static int mix(int a, int b) {
    return (a * 5 + b + bias) % 1013;
}
#pragma omp end declare target

static int grid[ROWS][COLUMNS], row_sum[ROWS];

int main(void) {
#pragma omp target teams distribute parallel for simd collapse(2) map(from : grid)
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++) grid[i][j] = mix(i, j);

#pragma omp target map(to : grid) map(from : row_sum)
#pragma omp teams distribute num_teams(4) thread_limit(8)
    for (int i = 0; i < ROWS; i++) {
        int sum = 0;
#pragma omp parallel for reduction(+ : sum)
        for (int j = 0; j < COLUMNS; j++) sum += grid[i][j];
        row_sum[i] = sum;
    }
    SHOW("row sums", row_sum);

    bias = 11;
#pragma omp target update to(bias)
#pragma omp target teams loop collapse(2)
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++) grid[i][j] = mix(grid[i][j], row_sum[i]);

#pragma omp target parallel for
    for (int i = 0; i < ROWS; i++) row_sum[i] = grid[i][i];

#pragma omp parallel loop
    for (int i = 0; i < ROWS; i++) grid[i][0] += row_sum[ROWS - 1 - i];

    long total = 1;
#pragma omp target teams map(tofrom : total) reduction(+ : total)
#pragma omp distribute parallel for dist_schedule(static, 4) reduction(+ : total)
    for (int i = 0; i < ROWS; i++) total += grid[i][0] * i;
    printf("%ld\n", total);
    SHOW("grid", grid);
    return 0;
}
