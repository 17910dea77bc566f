// Helpers take pointers to private, shared and constant data, return structs and touch globals.
// expect: device
#include <stdio.h>
#define N 5011
struct range {
    int lo, hi;
};
static int data[N + 4], width[N], calls_with[N];
static const int fixed[4] = {8, -3, 15, 2};
static int offset;

static void widen(struct range *r, const int *v);

static struct range span(const int *p, int n) {
    struct range r = {p[0], p[0]};
    while (--n > 0) widen(&r, ++p);
    return r;
}

static void widen(struct range *r, const int *v) {
    if (*v < r->lo) {
        r->lo = *v;
        return;
    }
    if (*v > r->hi) r->hi = *v;
}

static inline void store(int *slot, int i, struct range r) {
    *slot += r.hi - r.lo + offset;
    calls_with[i] += r.lo;
}

int main(void) {
    for (int i = 0; i < N + 4; i++) data[i] = i * 53 % 307 - 100;
    for (offset = 1; offset < 30; offset *= 4) {
#pragma omp parallel for
        for (int i = 0; i < N; i++) {
            int mine[3] = {i % 50, data[i], 7}, extra = 0;
            store(&width[i], i, span(data + i, 5));
            store(&extra, i, span(i % 3 ? mine : fixed, 3));
            width[i] += extra * 2;
        }
    }
    unsigned long long h = 0, g = 0;
    for (int i = 0; i < N; i++) h = h * 1000003u + (unsigned)width[i];
    for (int i = 0; i < N; i++) g = g * 1000003u + (unsigned)calls_with[i];
    printf("width %llu\nlows %llu\n", h, g);
    return 0;
}
