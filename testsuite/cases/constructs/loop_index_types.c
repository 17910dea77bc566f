// Loop variables of every integer width and of pointer type, near their limits.
// expect: all
#include "show.h"
#include <limits.h>
#include <stddef.h>
static long long seen[256];

static void narrow(void) {
#pragma omp parallel for
    for (signed char c = -60; c < 60; c += 3) seen[c + 128] += c;
#pragma omp parallel for
    for (unsigned char c = 255; c > 0; c--) seen[c] += c;
#pragma omp parallel for
    for (short s = -16000; s <= 16000; s += 250) seen[(s + 16000) / 250] += s;
#pragma omp parallel for
    for (unsigned short s = 65000; s >= 1000; s -= 500) seen[s / 500] += s;
    SHOW("narrow", seen);
}

static void near_limits(int count) {
#pragma omp parallel for
    for (int i = INT_MAX - count; i < INT_MAX; i++) seen[INT_MAX - i] += i;
#pragma omp parallel for
    for (int i = INT_MIN + count; i > INT_MIN; i--) seen[i - INT_MIN] += i;
#pragma omp parallel for
    for (unsigned u = 0x7fffffc0u; u < 0x7fffffc0u + count; u++) seen[u - 0x7fffffc0u] += u;
#pragma omp parallel for
    for (unsigned u = UINT_MAX; u > UINT_MAX - count; u--) seen[UINT_MAX - u] += u;
#pragma omp parallel for
    for (size_t k = count; k > 0; k--) seen[k - 1] ^= (long long)k;
    SHOW("limits", seen);
}

static void pointers(long long *begin, long long *end) {
#pragma omp parallel for
    for (long long *p = begin; p < end; p += 3) *p += p - begin;
#pragma omp parallel for
    for (long long *p = end - 1; p > begin; p--) *p ^= end - p;
    SHOW("pointers", seen);
}

int main(void) {
    narrow();
    near_limits(201);
    pointers(seen + 5, seen + 250);
    return 0;
}
