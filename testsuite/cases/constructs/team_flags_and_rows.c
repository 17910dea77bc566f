// A private flag under a dynamic schedule, a task reduction with no tasks, and a counter that
// points to rows of variable length.
// expect: device
#include "show.h"

enum { N = 500 };

static int a[N];

static void number_rows(int width, int (*first)[width], int (*end)[width]) {
#pragma omp parallel for
    for (int(*row)[width] = first; row < end; row += 2) (*row)[1] += (int)(row - first);
#pragma omp parallel for
    for (int(*row)[width] = end - 1; row != first; row--) (*row)[2] -= (int)(end - row);
}

int main(void) {
    for (int i = 0; i < N; i++) a[i] = i * 13 % 499;
    int found = 0, missing = 0;
#pragma omp parallel reduction(+ : found, missing)
    {
#pragma omp for schedule(dynamic, 8)
        for (int i = 0; i < N; i++) {
            if (a[i] == 77) found = 5;
            if (a[i] < 0) missing = 1;
        }
    }
    long sum = 3;
#pragma omp parallel for reduction(task, + : sum)
    for (int i = 0; i < N; i++) sum += a[i];
    number_rows(20, (void *)a, (void *)(a + N));
    printf("%d %d %ld\n", found, missing, sum);
    SHOW("a", a);
    return 0;
}
