// Three buffers rotate roles every time step and each ends up with its own last contents.
// expect: device
#include <stdio.h>
#include <stdlib.h>
#define N 5021

static unsigned long long digest(const unsigned *p) {
    unsigned long long h = 0;
    for (int i = 0; i < N; i++) h = h * 1000003u + p[i];
    return h;
}

int main(void) {
    unsigned *a = malloc(N * sizeof *a), *b = malloc(N * sizeof *b), *c = malloc(N * sizeof *c);
    if (!a || !b || !c) return 1;
    for (int i = 0; i < N; i++) {
        a[i] = i;
        b[i] = i * i + 5;
        c[i] = 900 + i % 3;
    }
    unsigned *old = a, *now = b, *next = c;
    for (int t = 0; t < 23; t++) {
#pragma omp parallel for
        for (int i = 1; i < N - 1; i++) next[i] = now[i - 1] + 3 * now[i + 1] - old[i] + t;
        unsigned *spare = old;
        old = now;
        now = next;
        next = spare;
    }
    printf("now is %c\n", now == a ? 'a' : now == b ? 'b' : 'c');
    printf("a %llu\nb %llu\nc %llu\n", digest(a), digest(b), digest(c));
    free(a);
    free(b);
    free(c);
    return 0;
}
