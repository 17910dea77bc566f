// Timers, logging and checks in helper functions move no data: each array goes up and comes down
// once. expect: all max-bytes-moved: 110000
#include <assert.h>
#include <omp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

#define N 4000
static double started[64], elapsed[64];

static double now(void) {
    struct timeval time;
    gettimeofday(&time, NULL);
    return time.tv_sec + 1e-6 * time.tv_usec;
}

static void timer_start(int which) {
    started[which] = now();
}

static void timer_stop(int which) {
    elapsed[which] += now() - started[which];
}

static void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

static void require(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "%s\n", what);
    exit(1);
}

static long step(long *to, const long *from) {
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++) {
        to[i] = (from[i] * 3 + from[(i + 1) % N]) % 1009;
        sum += to[i];
    }
    return sum;
}

int main(void) {
    long *a = malloc(N * sizeof *a), *b = malloc(N * sizeof *b), digest = 0;
    require(a && b, "no memory");
    for (int i = 0; i < N; i++) a[i] = i;
    for (int t = 0; t < 30; t++) {
        timer_start(t % 2);
        long sum = step(b, a);
        timer_stop(t % 2);
        assert(omp_get_wtime() >= 0);
        require(sum > 0, "nothing left");
        say("%s %d: %ld\n", "step", t, sum);
        long *swap = a;
        a = b;
        b = swap;
    }
    for (int i = 0; i < N; i++) digest = (digest * 31 + a[i]) % 1000003;
    printf("%ld %d\n", digest, elapsed[0] >= 0);
    free(a);
    free(b);
    return 0;
}
