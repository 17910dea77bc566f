// Host loops over row tables and struct members fetch those, and leave other arrays resident.
// expect: all
// max-bytes-moved: 900000
#include <stdio.h>
#include <stdlib.h>

enum { N = 50000, ROWS = 4, WIDTH = 100 };

typedef struct {
    int count;
    unsigned *probes;
    unsigned **planes[2];
} Model;

static void advance(unsigned *values, int count) {
#pragma omp parallel for
    for (int i = 0; i < count; i++) values[i] = values[i] * 3 + i;
}

static unsigned stir(unsigned **rows) {
    unsigned sum = 0;
    for (int i = 0; i < ROWS; i++) {
        unsigned *row = rows[i];
        for (int j = 0; j < WIDTH; j++) sum += row[j]++;
    }
    return sum;
}

int main(void) {
    unsigned *field = calloc(N, sizeof *field);
    unsigned **rows = malloc(ROWS * sizeof *rows);
    for (int i = 0; i < ROWS; i++) rows[i] = calloc(WIDTH, sizeof **rows);
    Model *model = malloc(sizeof *model);
    *model = (Model){WIDTH, calloc(WIDTH, sizeof(unsigned)), {rows, rows}};
    unsigned *fixed[] = {rows[1], rows[2]};
    unsigned sum = 0;
    for (int t = 0; t < 30; t++) {
        advance(field, N);
        for (int i = 0; i < ROWS; i++) advance(rows[i], WIDTH);
        for (int i = 0; i < 2; i++) sum += fixed[i][t];
        sum += stir(rows);
        advance(model->probes, model->count);
        for (int i = 0; i < 5; i++)
            if (i % 2) sum += model->probes[i];
    }
    advance(rows[3], WIDTH);
    for (int p = 0; p < 2; p++)
        for (int i = 0; i < ROWS; i++) sum += model->planes[p][i][9];
    printf("%u %u\n", sum, field[77]);
    return 0;
}
