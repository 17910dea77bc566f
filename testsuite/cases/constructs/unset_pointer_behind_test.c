// A pointer that the loop follows only behind a test is not followed at the launch.
// expect: any
#include "show.h"

#include <stdint.h>

enum { N = 100 };

typedef struct {
    int amount;
} Extra;

static int a[N];

__attribute__((noinline)) static void add(const Extra *extra, int has_extra) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) a[i] += has_extra ? extra->amount : i;
}

int main(int argc, char **argv) {
    (void)argv;
    add(&(Extra){4}, argc > 0);
    add((const Extra *)(uintptr_t)64, argc < 0); // NOLINT(performance-no-int-to-ptr)
    SHOW("a", a);
    return 0;
}
