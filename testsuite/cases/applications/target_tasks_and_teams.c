// A deferred target loop, and one that asks about its teams, between loops that are kernels.
// expect: any
#include "show.h"

#include <omp.h>

enum { N = 200 };

int main(void) {
    static int a[N], b[N];
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) a[i] = i * 3;
#pragma omp target parallel for nowait depend(out : b)
    for (int i = 0; i < N; i++) b[i] = a[N - 1 - i];
#pragma omp taskwait
#pragma omp target teams distribute parallel for num_teams(1)
    for (int i = 0; i < N; i++) b[i] += omp_get_num_teams() + omp_get_team_num();
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) a[i] += b[i];
    SHOW("a", a);
    return 0;
}
