// A thread's own arrays and structs that it fills with pointers.
// expect: all
#include "show.h"

enum { ROWS = 40, COLUMNS = 30 };

typedef struct {
    const int *from;
    int count;
    int *to;
} Span;

static int in[ROWS][COLUMNS], out[ROWS][COLUMNS], spare[ROWS][COLUMNS];

static int blur(int row, int column) {
    const int *lines[3] = {in[row - 1], in[row], in[row + 1]};
    int sum = lines[1][0];
    for (int k = 0; k < 3; k++) sum += (k + 1) * lines[k][column];
    return sum;
}

int main(void) {
    for (int i = 0; i < ROWS * COLUMNS; i++) in[i / COLUMNS][i % COLUMNS] = i * 7 % 53;
    int *targets[2];
#pragma omp parallel for private(targets)
    for (int i = 1; i < ROWS - 1; i++) {
        for (int k = 0; k < 2; k++) targets[k] = k ? spare[i] : out[i];
        for (int j = 0; j < COLUMNS; j++) targets[(i + j) % 2][j] = blur(i, j);
    }
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++) {
        Span span = {.from = spare[i], .count = i % COLUMNS};
        span.to = out[i];
        while (span.count-- > 0) *span.to++ += *span.from++;
    }
    SHOW("out", out);
    SHOW("spare", spare);
    return 0;
}
