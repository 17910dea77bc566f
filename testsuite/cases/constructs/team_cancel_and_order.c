// Loops that some threads never reach, and loops that must be dealt out alike.
// expect: device
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

#include "show.h"
#define N 128
static int a[N], unused[N];

int main(int argc, char **argv) {
    if (argc == 1) { // the OpenMP library reads its settings before main
        setenv("OMP_CANCELLATION", "true", 1);
        execl("/proc/self/exe", argv[0], "again", NULL);
    }
#pragma omp parallel
    {
        if (omp_get_thread_num() == 0) {
#pragma omp cancel parallel
        }
#pragma omp for
        for (int i = 0; i < N; i++) unused[i] = i;
    }
#pragma omp parallel
    {
#pragma omp for nowait schedule(dynamic, 2) order(concurrent)
        for (int i = 0; i < N; i++) {
            if (i == 0) usleep(2000);
            a[i] = i;
        }
#pragma omp for schedule(dynamic, 2) order(concurrent)
        for (int i = 0; i < N; i++) a[i] += i;
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) a[i] *= 3;
    SHOW("a", a);
    return 0;
}
