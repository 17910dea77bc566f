// C lets a function end without a value if none is used; C++ does not.
// expect: all
// cflags: -std=gnu89
#include <stdio.h>
#pragma clang diagnostic ignored "-Wreturn-mismatch"
#define N 100
static int a[N];

static int fill(int i) {
    if (i % 5 == 0) return;
    a[i] = i;
}

static double add(int i) {
    if (i < 0) return 1;
    a[i] += 2;
}

int main(void) {
    int i, sum = 0, none = 0;
#pragma omp parallel for
    for (i = 0; i < (none ?: N); i++) {
        fill(i);
        add(i);
    }
    for (i = 0; i < N; i++) sum += a[i] * i;
    printf("%d\n", sum);
    return 0;
}
