// A region calls through a function pointer argument and a table that the host edits.
// expect: any
#include <stdio.h>
#define N 4007
typedef unsigned (*op)(unsigned);
static unsigned a[N];

static unsigned triple(unsigned x) {
    return x * 3 + 1;
}
static unsigned fold(unsigned x) {
    return x ^ (x >> 5);
}
static unsigned rotate(unsigned x) {
    return x << 9 | x >> 23;
}
static op table[3] = {triple, fold, rotate};

static void apply(op first) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        op second = table[i % 3];
        a[i] = second(first(a[i])) + (second == first);
    }
    unsigned long long h = 0;
    for (int i = 0; i < N; i++) h = h * 1000003u + a[i];
    printf("%llu\n", h);
}

int main(void) {
    for (int i = 0; i < N; i++) a[i] = i * 977;
    apply(triple);
    apply(rotate);
    table[1] = triple;
    table[0] = rotate;
    apply(fold);
    return 0;
}
