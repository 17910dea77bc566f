// Atomic read, write and capture; each ticket is handed out exactly once.
// expect: all
#include "show.h"
#define N 907
static int taken[3 * N + 1];

static void expressions(void) {
    int up = 0, down = N;
    long wide = 0;
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        int before, after;
        long triple;
#pragma omp atomic capture
        before = up++;
#pragma omp atomic capture
        after = --down;
#pragma omp atomic capture
        triple = wide += 3;
#pragma omp atomic
        taken[before] += 1;
#pragma omp atomic
        taken[after] += 10;
#pragma omp atomic
        taken[triple] += 100;
    }
    printf("%d %d %ld\n", up, down, wide);
    SHOW("expressions", taken);
}

static void blocks(void) {
    double level = 0.0;
    int slot = 5;
    unsigned short small = 0;
    long olds = 0, news = 0, swapped = 0;
#pragma omp parallel for reduction(+ : olds, news, swapped)
    for (int i = 0; i < N; i++) {
        double old;
        int previous;
        unsigned short fresh;
#pragma omp atomic capture
        {
            old = level;
            level += 2.0;
        }
#pragma omp atomic capture
        {
            small++;
            fresh = small;
        }
#pragma omp atomic capture
        {
            previous = slot;
            slot = i;
        }
        olds += (long)old;
        news += fresh;
        swapped += previous;
    }
    printf("blocks %ld %ld %ld\n", olds, news, swapped + slot);
}

static void reads_and_writes(void) {
    long long word = 0;
    char flag = 0;
    int torn = 0;
#pragma omp parallel for reduction(+ : torn)
    for (int i = 0; i < N; i++) {
        long long seen;
#pragma omp atomic write
        word = i * 0x100000001LL;
#pragma omp atomic read
        seen = word;
        torn += seen >> 32 != (seen & 0xffffffff);
        if (i % 400 == 399) {
#pragma omp atomic write
            flag = 'y';
        }
    }
    printf("torn %d flag %c\n", torn, flag);
}

int main(void) {
    expressions();
    blocks();
    reads_and_writes();
    return 0;
}
