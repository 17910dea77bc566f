// Statements before, between and after inner loops, and a serial loop between parallel ones.
// expect: all
#include "show.h"
#define N 29
#define M 71
static unsigned a[N][M], b[M][M], c[N][M], edge[N];

static void around_inner_loops(int m) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        unsigned scale = ++edge[i] + i;
        for (int j = 0; j < m; j++) a[i][j] = a[i][j] * scale + j;
        unsigned total = 0;
        for (int j = 0; j < m; j++) total += a[i][j];
        for (int j = 0; j < m; j++) c[i][j] += total - a[i][m - 1 - j];
        edge[i] += c[i][0];
    }
    SHOW("around", c);
    SHOW("edge", edge);
}

static void serial_in_the_middle(void) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < M; j++) c[i][j] *= 3;
        for (int k = 0; k < M; k++) {
            unsigned part = a[i][k] + 1;
            for (int j = 0; j < M; j++) c[i][j] = c[i][j] * 5 + part * b[k][j];
        }
    }
    SHOW("middle", c);
}

static void dot_products(int depth) {
    int j, k;
    unsigned sum;
#pragma omp parallel for private(j, k, sum)
    for (int i = 0; i < N; i++) {
        sum = 0;
        for (j = 0; j <= 2 * i; j++) {
            sum = c[i][j];
            for (k = 0; k < depth; k++) sum = sum * 3 + a[i][k] * b[k][j];
            c[i][j] = sum + k;
        }
        edge[i] = sum + j;
    }
    SHOW("dot", c);
    SHOW("last sum", edge);
}

static void private_line(void) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        unsigned line[M];
        for (int j = 0; j < M; j++) line[j] = a[i][j] + c[i][j];
        for (int j = 1; j < M - 1; j++) a[i][j] = line[j - 1] ^ line[j + 1];
    }
    SHOW("line", a);
}

int main(void) {
    for (int k = 0; k < M; k++)
        for (int j = 0; j < M; j++) b[k][j] = k * 31 + j * j;
    around_inner_loops(M);
    around_inner_loops(0);
    serial_in_the_middle();
    dot_products(M);
    dot_products(0);
    private_line();
    return 0;
}
