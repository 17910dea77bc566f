// Storage that cannot be registered is not left on a device when it ends.
// expect: all
#include <alloca.h>
#include <stdio.h>
#include <string.h>

enum { N = 500 };

static unsigned advance(unsigned *values) {
    unsigned sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++) {
        values[i] = values[i] * 3 + i;
        sum += values[i];
    }
    return sum;
}

static unsigned from_alloca(int fill) {
    unsigned *values = alloca(N * sizeof *values);
    memset(values, fill, N * sizeof *values);
    return advance(values);
}

static unsigned from_literal(unsigned first) {
    return advance((unsigned[N]){first});
}

static unsigned jumped_over(unsigned first) {
    unsigned sum = 0;
    if (first == 2) goto done;
    unsigned values[N] = {first};
    sum = advance(values);
done:
    return sum;
}

static void print_last(unsigned (*values)[N]) {
    printf("last %u\n", (*values)[N - 1]);
}

static void with_cleanup(unsigned first) {
    __attribute__((cleanup(print_last))) unsigned values[N] = {[N - 1] = first};
    advance(values);
}

int main(void) {
    for (unsigned t = 1; t < 4; t++) printf("%u\n", from_alloca((int)t));
    for (unsigned t = 1; t < 4; t++) printf("%u\n", from_literal(t));
    for (unsigned t = 1; t < 4; t++) printf("%u\n", jumped_over(t));
    for (unsigned t = 1; t < 4; t++) with_cleanup(t);
    return 0;
}
