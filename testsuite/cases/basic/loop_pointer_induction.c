// Pointers serve as loop variables, with <, > and != tests and an element size of 12 bytes.
// expect: device
#include <stdio.h>
#include <stdlib.h>
struct triple {
    int x, y, z;
};

static void show(const char *tag, const struct triple *t, int n) {
    unsigned long long h = 0;
    for (int i = 0; i < n; i++) {
        h = h * 1000003u + (unsigned)t[i].x;
        h = h * 1000003u + (unsigned)t[i].y;
        h = h * 1000003u + (unsigned)t[i].z;
    }
    printf("%s %llu\n", tag, h);
}

int main(void) {
    int n = 6002;
    struct triple *t = malloc(n * sizeof *t);
    if (!t) return 1;
    for (int i = 0; i < n; i++) t[i] = (struct triple){i, i % 11, -1};
    struct triple *end = t + n;
#pragma omp parallel for
    for (struct triple *p = t; p != end; p++) p->z = p->x * p->y + (int)(end - p);
    show("not equal", t, n);
#pragma omp parallel for
    for (struct triple *p = t + 2; p < end; p += 3) p->y = p[-1].z - p->x;
    show("every third", t, n);
#pragma omp parallel for
    for (struct triple *p = end - 1; p > t; --p) p->x = (int)(p - t) * 2 - p->y;
    show("backwards", t, n);
    free(t);
    return 0;
}
