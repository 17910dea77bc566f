// A helper fetches only when its own test passes, and its static buffer costs other arrays nothing.
// expect: all
// max-bytes-moved: 130000
#include <stdio.h>

enum { N = 4000, SCRATCH = 100 };
static const char *names[] = {"even", "odd"};
static unsigned field[N];

static void report(int step, int every) {
    if (every == 0 || step % every != 0) return;
    unsigned hash = 0;
    for (int i = 0; i < N; i++) hash = hash * 31 + field[i];
    for (int i = 0; i < 2; i++) printf("%s %u\n", names[i], hash + i);
}

static unsigned *stir_scratch(void) {
    static unsigned scratch[SCRATCH];
    scratch[0] += scratch[SCRATCH - 1];
    return scratch;
}

static void advance(unsigned *values, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) values[i] = values[i] * 3 + i;
}

int main(void) {
    unsigned *scratch = NULL;
    for (int t = 1; t <= 30; t++) {
        advance(field, N);
        report(t, 10);
        report(t, 0);
        scratch = stir_scratch();
        advance(scratch, SCRATCH);
    }
    printf("%u\n", scratch[0]);
    return 0;
}
