// A team's threads use a few elements between work-sharing loops, some of them orphaned.
// expect: all
// max-bytes-moved: 80000
#include <stdio.h>

enum { N = 4000 };
static unsigned first[N], second[N];

static void smooth(unsigned *to, const unsigned *from) {
#pragma omp for
    for (int i = 1; i < N - 1; i++) to[i] = from[i - 1] + 3 * from[i + 1] + i;
}

static void wrap_edges(unsigned *values) {
    values[0] = values[N - 2];
    values[N - 1] = values[1];
}

int main(void) {
    unsigned *from = first, *to = second, largest = 0;
#pragma omp parallel default(none) shared(from, to, largest)
    for (int t = 0; t < 20; t++) {
        smooth(to, from);
        unsigned mine = to[t + 1];
#pragma omp critical
        if (mine > largest) largest = mine;
#pragma omp barrier
#pragma omp single
        {
            unsigned *swap = from;
            from = to;
            to = swap;
            wrap_edges(from);
        }
    }
    printf("%u %u\n", largest, from[N / 2]);
    return 0;
}
