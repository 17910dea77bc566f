// The length of a launching function's parameter is read from an array that a kernel wrote.
// expect: all
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000 };

static void count_up(int *widths) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) widths[i] += i;
}

static void report(int *widths, double (*rows)[widths[7]]) {
    printf("%zu\n", sizeof *rows);
    count_up(widths);
}

int main(void) {
    int *widths = calloc(N, sizeof *widths);
    count_up(widths);
    report(widths, NULL);
    report(widths, NULL);
    return 0;
}
