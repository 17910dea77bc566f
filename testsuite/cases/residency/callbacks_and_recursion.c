// Recursive helpers and qsort's callback read arrays that their callers do not name.
// expect: all
// max-bytes-moved: 130000
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000, LARGE = 20000 };
static unsigned keys[N], bystander[LARGE];

static int by_key(const void *a, const void *b) {
    int i = *(const int *)a, j = *(const int *)b;
    return keys[i] != keys[j] ? (keys[i] > keys[j]) - (keys[i] < keys[j]) : i - j;
}

static unsigned fold_odd(const unsigned *values, int n);

static unsigned fold_even(const unsigned *values, int n) {
    return n ? values[0] + 3 * fold_odd(values + 1, n - 1) : 0;
}

static unsigned fold_odd(const unsigned *values, int n) {
    return n ? values[0] ^ fold_even(values + 1, n - 1) : 0;
}

int main(void) {
    int order[8] = {0, 100, 200, 300, 400, 500, 600, 999};
    for (int t = 0; t < 6; t++) {
#pragma omp parallel for
        for (int i = 0; i < LARGE; i++) bystander[i] = bystander[i] * 5 + i;
#pragma omp parallel for
        for (int i = 0; i < N; i++) keys[i] = bystander[i * 3] * 2654435761u;
        if (t % 2) qsort(order, 8, sizeof *order, by_key);
        if (t % 2 == 0) printf("%u\n", fold_even(keys, N));
        printf("%d %d\n", order[0], order[7]);
    }
    return 0;
}
