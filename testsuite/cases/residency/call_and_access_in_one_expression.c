// An expression goes on to use memory after a call in it has launched a kernel.
// expect: all
// max-bytes-moved: 60000
#include <stdio.h>

#define N 4000
static unsigned a[N];

static unsigned advance(unsigned *values) {
    unsigned sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++) {
        values[i] = values[i] * 7 + i;
        sum += values[i];
    }
    return sum;
}

static void advance_twice(unsigned *values) {
    advance(values);
    advance(values);
}

static unsigned advance_and_peek(unsigned *values) {
    return advance(values) ? values[9] : values[8];
}

int main(void) {
    unsigned seen = 0;
    for (int t = 0; t < 5; t++) {
        a[t] = advance(a);
        seen += (advance_twice(a), a[t]);
        unsigned sum = advance(a), last = a[N - 1];
        printf("%u %u %u\n", seen, sum, last);
    }
    printf("%u\n", advance_and_peek(a));
    for (int t = 0; a[3] % 5 != 0 && t < 9; a[2] += ++t) printf("%u\n", advance(a));
    do seen = advance(a);
    while (a[5] % 3 != 0);
    printf("%u\n", seen);
    return 0;
}
