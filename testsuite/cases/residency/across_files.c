// A time loop, its kernels and its host-side helpers lie in two files.
// RUN: %check-paths "%s" "%S/Inputs/solver.c"
// expect: all
// max-bytes-moved: 60000
#include <stdio.h>

void solver_step(void);
void solver_inject(unsigned amount);
unsigned solver_probe(int at);

// Hides the other file's array of this name.
static unsigned field[2];

int main(void) {
    for (int t = 0; t < 25; t++) {
        solver_step();
        solver_inject(t);
        field[t % 2] += solver_probe(t);
    }
    printf("%u %u\n", field[0], field[1]);
    return 0;
}
