// Filling a block from the program's own allocator leaves the device's data alone, but a function
// that only looks like an allocator does not.
// expect: all
// max-bytes-moved: 140000
#include <stdio.h>
#include <stdlib.h>

enum { N = 4000 };

static unsigned field[N];

static void *checked(size_t bytes) {
    void *block = malloc(bytes);
    if (!block) exit(1);
    return block;
}

static unsigned *filled(int count, unsigned value) {
    unsigned *block = checked(count * sizeof *block);
    for (int i = 0; i < count; i++) block[i] = value;
    return block;
}

static unsigned *sometimes_new(int step) {
    unsigned *block = field;
    if (step < 0) block = checked(sizeof *block);
    return block;
}

int main(void) {
    unsigned total = 0;
    for (int step = 0; step < 50; step++) {
#pragma omp parallel for
        for (int i = 0; i < N; i++) field[i] = field[i] * 3 + i;
        unsigned *note = filled(3, step);
        total += note[2];
        free(note);
        if (step == 25) sometimes_new(step)[7] += total;
    }
    printf("%u %u %u\n", total, field[7], field[N - 1]);
    return 0;
}
