// A timer's signal handler reads an array while the program waits in a loop that calls nothing.
// expect: any
#define _DEFAULT_SOURCE
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#define N 4001
static unsigned field[N];
static volatile sig_atomic_t waiting, seen;

static void on_tick(int signal_number) {
    (void)signal_number;
    if (waiting && !seen) seen = 1 + (field[17] + field[N - 1]) % 9973;
}

int main(void) {
    struct itimerval tick = {{0, 5000}, {0, 5000}}, off = {{0, 0}, {0, 0}};
    for (int i = 0; i < N; i++) field[i] = i;
    signal(SIGALRM, on_tick);
    setitimer(ITIMER_REAL, &tick, NULL);
    for (int t = 0; t < 9; t++) {
#pragma omp parallel for
        for (int i = 0; i < N; i++) field[i] = field[i] * 7 + t;
    }
    waiting = 1;
    while (!seen) {
    }
    setitimer(ITIMER_REAL, &off, NULL);
    printf("seen %d\n", (int)seen);
    return 0;
}
