// Guards follow pointers that structs hold, but never one that the program would leave alone.
// expect: all
// max-bytes-moved: 140000
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 4000 };

typedef struct {
    int count;
    unsigned *values, *probes;
} Grid;

static void advance(unsigned *values, unsigned *probes) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        values[i] = values[i] * 3 + i;
        if (i < 100) probes[i] = values[i];
    }
}

static unsigned sum_probes(const Grid *grid, int count) {
    unsigned sum = 0;
    for (int i = 0; i < count; i++) sum += grid->probes[i];
    return sum;
}

static void destroy(Grid *grid) {
    free(grid->values);
    free(grid->probes);
    free(grid);
}

int main(int argc, char **argv) {
    (void)argv;
    Grid *grid = malloc(sizeof *grid);
    *grid = (Grid){100, calloc(N, sizeof(unsigned)), calloc(N, sizeof(unsigned))};
    const Grid *absent = (const Grid *)(uintptr_t)(64 * argc);
    for (int t = 0; t < 30; t++) {
        advance(grid->values, grid->probes);
        if (t % 10 == 0) printf("%u\n", sum_probes(grid, grid->count));
        if (t == 20) printf("%u\n", sum_probes(absent, argc - 1));
        grid->values[t] += 1;
    }
    destroy(grid);
    return 0;
}
