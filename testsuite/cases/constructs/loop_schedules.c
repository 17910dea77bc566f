// Scheduling and team clauses never change a result.
// expect: all
#include "show.h"
#define N 1009
static unsigned a[N];

int main(int argc, char **argv) {
    (void)argv;
    int chunk = argc + 4;
#pragma omp parallel for schedule(static, 1)
    for (int i = 0; i < N; i++) a[i] = i;
#pragma omp parallel for schedule(dynamic, chunk)
    for (int i = 0; i < N; i++) a[i] = a[i] * 3 + 1;
#pragma omp parallel for schedule(guided) num_threads(chunk - 2)
    for (int i = 0; i < N; i++) a[i] = a[i] * 5 + 2;
#pragma omp parallel for schedule(runtime) proc_bind(close)
    for (int i = 0; i < N; i++) a[i] = a[i] * 7 + 3;
#pragma omp parallel for schedule(auto) if (chunk > 2)
    for (int i = 0; i < N; i++) a[i] = a[i] * 11 + 4;
#pragma omp parallel for schedule(nonmonotonic : dynamic) order(concurrent)
    for (int i = 0; i < N; i++) a[i] = a[i] * 13 + 5;
    SHOW("a", a);
    return 0;
}
