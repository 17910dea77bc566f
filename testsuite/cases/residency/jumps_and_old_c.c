// Guards fit among C89 declarations, labels and case labels, and see through jumps into loops.
// expect: all
// cflags: -std=gnu89 -Wdeclaration-after-statement -Wall -Wextra -Wshadow -Werror
#include <stdio.h>

#define N 1000
static unsigned a[N];

static void advance(void) {
    int i;
#pragma omp parallel for
    for (i = 0; i < N; i++) a[i] = a[i] * 3 + i;
}

static unsigned first_and_last(void) {
    unsigned first = a[1];
    unsigned last = a[N - 1];
    advance();
    return first + last;
}

int main(void) {
    int t = 0, i = 5;
    unsigned sum = 0, *p;
again:
    advance();
    if (t == 1) goto middle;
    for (i = 0; i < 10; i++) {
        sum += a[i];
    middle:
        sum = sum * 3 + a[N - 1 - i % 7];
    }
    advance();
    switch (t) {
    case 0: advance(); __attribute__((fallthrough));
    case 1: a[7] = sum; break;
    default:
        for (i = 0; i < 3; i++) {
            p = a + 100 * i;
            sum += *p;
        }
    }
    advance();
    if (t == 2)
        sum += a[7];
    else if (a[8] % 2)
        a[9] = 1;
    else
        sum += first_and_last();
    if (++t < 5) goto again;
    printf("%u %u\n", sum, a[9]);
    return 0;
}
