// Calls through pointers and exit handlers have no guards, and find all data on the host.
// expect: all
#include <stdio.h>
#include <stdlib.h>

enum { N = 2000 };
static unsigned field[N];

static void report(void) {
    printf("%u %u\n", field[1], field[N - 1]);
}

static void patch(void) {
    field[1] += field[N - 1];
}

static void advance(void) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) field[i] = field[i] * 3 + i;
}

static void run_all(void (*const *steps)(void)) {
    while (*steps) (*steps++)();
}

static void leave_if(int holds) {
    if (holds) exit(0);
}

int main(void) {
    static void (*const steps[])(void) = {patch, advance, report, NULL};
    if (atexit(report)) return 1;
    for (int t = 0;; t++) {
#pragma omp parallel for
        for (int i = 0; i < N; i++) field[i] += t;
        if (t % 2) run_all(steps);
        leave_if(t == 4);
    }
}
