// Variable-length arrays that are private by clause or by scope, and their sizeof.
// expect: all
#include "show.h"
#define N 53
static long out[N];

static void by_clause(int m) {
    int scratch[m], weights[m];
    for (int k = 0; k < m; k++) weights[k] = k * k % 11;
#pragma omp parallel for private(scratch) firstprivate(weights)
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < m; k++) scratch[k] = weights[k] * i;
        for (int k = 0; k < m; k++) out[i] += (long)scratch[m - 1 - k] * k;
        out[i] += (long)sizeof scratch;
    }
    SHOW("clause", out);
}

static void by_scope(int rows, int columns) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        short tile[rows][columns];
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < columns; c++) tile[r][c] = (short)(i + r * c);
        out[i] += tile[i % rows][i % columns] + (long)sizeof tile[0];
    }
    SHOW("scope", out);
}

// The array keeps the size that it was declared with.
static void bound_changes_later(int m) {
    int table[N][m];
    m = 2;
#pragma omp parallel for
    for (int i = 0; i < N; i++)
        for (int k = 0; k < (int)(sizeof table[i] / sizeof(int)); k++) table[i][k] = i * m + k;
    show_bytes("later", table, sizeof table);
}

int main(void) {
    by_clause(1);
    by_clause(301);
    by_scope(5, 9);
    bound_changes_later(7);
    return 0;
}
