// Register variables, members named like macros, copyin, default clauses and the team's size.
// expect: all
#include "show.h"

#include <omp.h>

enum { N = 300 };

static struct {
    int rows;
} shape, *grid = &shape;
#define rows grid->rows

static int a[N], scale;
#pragma omp threadprivate(scale)

static long total(void) {
    register long sum = 1, odd = 0;
    register int i;
#pragma omp parallel for reduction(+ : sum, odd)
    for (i = 0; i < N; i++) {
        sum += a[i];
        odd += a[i] & 1;
    }
    return sum * 1000 + odd;
}

int main(void) {
    rows = N - 7;
#pragma omp parallel for
    for (int i = 0; i < rows; i++) a[i] = i + rows;

    scale = 3;
#pragma omp parallel for copyin(scale)
    for (int i = 0; i < N; i++) a[i] *= scale;
    int least = 100;
#pragma omp parallel reduction(min : least)
    least = scale;

    int step = 5, scratch = -1;
#pragma omp parallel for default(firstprivate) shared(a)
    for (int i = 0; i < N; i++) {
        scratch = i * step;
        a[i] += scratch;
    }
#pragma omp parallel for default(private) shared(a)
    for (int i = 0; i < N; i++) {
        scratch = i % 3;
        a[i] -= scratch;
    }
#pragma omp parallel num_threads(3)
    {
#pragma omp for
        for (int i = 0; i < N; i++) a[i] += omp_get_num_threads() + omp_get_num_teams();
    }
    SHOW("a", a);
    printf("%d %d %ld\n", least, scratch, total());
    return 0;
}
