// A store of one type changes a pointer of another, which a later access goes through.
// expect: all
// cflags: -fno-strict-aliasing
#include <stdio.h>
#include <stdlib.h>

enum { N = 4000 };

static void advance(unsigned *values) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) values[i] = values[i] * 3 + i;
}

static unsigned redirect(unsigned **slot, long *as_number, long target) {
    *as_number = target;
    return (*slot)[5];
}

int main(void) {
    unsigned *a = calloc(N, sizeof *a), *b = calloc(N, sizeof *b);
    unsigned **slot = malloc(sizeof *slot);
    long *as_number = (long *)slot;
    *slot = a;
    advance(a);
    advance(b);
    printf("%u\n", redirect(slot, as_number, (long)b));
    return 0;
}
