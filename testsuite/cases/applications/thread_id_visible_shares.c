// Under a static schedule the program can tell which thread ran which iteration.
// expect: any
#include <omp.h>
#include <stdio.h>

enum { N = 1000, TEAM = 4 };

static int carried;
#pragma omp threadprivate(carried)

int main(void) {
    long slot[TEAM] = {0}, stored[TEAM] = {0}, squares = 0;
#pragma omp parallel for num_threads(TEAM) schedule(static, 7)
    for (int i = 0; i < N; i++) slot[omp_get_thread_num()] += i;

#pragma omp parallel num_threads(TEAM)
    {
        long mine = 0;
#pragma omp for schedule(static, 50)
        for (int i = 0; i < N; i++) mine += i;
#pragma omp critical
        squares += mine * mine;
    }

#pragma omp parallel for num_threads(TEAM) schedule(static, 3)
    for (int i = 0; i < N; i++) carried = i;
#pragma omp parallel num_threads(TEAM)
    stored[omp_get_thread_num()] = carried;

    for (int t = 0; t < TEAM; t++) printf("thread %d: %ld, ended at %ld\n", t, slot[t], stored[t]);
    printf("sum of squared shares %ld\n", squares);
    return 0;
}
