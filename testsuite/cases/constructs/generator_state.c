// Random numbers whose sequence depends on the thread, or on the order of a call's arguments.
// expect: device
#include "show.h"
#define N 300
static unsigned drawn[N];

static unsigned draw(unsigned *seed) {
    return *seed = *seed * 1664525 + 1013904223;
}

static unsigned mix(unsigned x, unsigned y) {
    return 3 * x + y;
}

int main(void) {
    unsigned seed = 1;
#pragma omp parallel for firstprivate(seed) schedule(static)
    for (int i = 0; i < N; i++) drawn[i] = draw(&seed);
    SHOW("thread", drawn);

#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        unsigned own = i;
        drawn[i] = mix(draw(&own), draw(&own));
    }
    SHOW("arguments", drawn);

#pragma omp parallel for firstprivate(seed)
    for (int i = 0; i < N; i++) {
        unsigned other = 2 * i;
        seed = i;
        drawn[i] = mix(draw(&seed), draw(&other));
    }
    SHOW("apart", drawn);
    return 0;
}
