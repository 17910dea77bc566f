// Assertions, messages and exits on paths that the loops never take.
// expect: device
#include "show.h"

#include <assert.h>
#include <stdlib.h>

enum { N = 500 };

static void fail(const char *what, int where) {
    fprintf(stderr, "%s at %d\n", what, where);
    exit(EXIT_FAILURE);
}

static int checked(const int *table, int at) {
    if (at < 0 || at >= N) fail("bad index", at);
    return table[at];
}

int main(int argc, char **argv) {
    static int next[N], result[N];
    (void)argc;
    for (int i = 0; i < N; i++) next[i] = (i * 7 + 3) % N;
    for (int step = 0; step < 3; step++) {
#pragma omp parallel for
        for (int i = 0; i < N; i++) {
            assert(next[i] >= 0 && "indices are never negative");
            result[i] += checked(next, checked(next, i));
            if (result[i] < 0) {
                printf("%s: overflow at %d\n", argv[0], i);
                exit(2);
            }
            if (result[i] > 4 * N) abort();
        }
    }
    SHOW("result", result);
    return 0;
}
