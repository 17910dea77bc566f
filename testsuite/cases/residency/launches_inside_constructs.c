// Kernels are launched from inside OpenMP constructs, some of which make copies of whole arrays.
// expect: device
#include <stdio.h>
#include <string.h>

enum { N = 1000 };
static unsigned a[N], b[N], sum;

static unsigned advance(unsigned *values) {
    unsigned total = 0;
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < N; i++) total += values[i] = values[i] * 3 + i;
    return total;
}

static void in_atomic(void) {
#pragma omp atomic
    sum += advance(b);
    sum += a[5] + b[5];
}

static void in_sections(void) {
#pragma omp parallel sections reduction(+ : sum)
    {
        sum += a[1];
#pragma omp section
        sum += advance(b);
    }
}

static void in_task(void) {
#pragma omp task firstprivate(a)
    {
        advance(a);
        sum += a[8];
    }
#pragma omp taskwait
}

static void in_collapsed_loop(void) {
#pragma omp for collapse(2)
    for (int i = 0; i < 2; i++) {
        for (int k = 0; k < 2; k++) {
            advance(a);
            printf("%u\n", a[i + k]);
        }
    }
}

static void on_private_copies(void) {
    unsigned scratch[N];
#pragma omp parallel num_threads(1) default(none) firstprivate(a) private(scratch) shared(sum)
    {
        memset(scratch, 1, sizeof scratch);
#pragma omp for
        for (int i = 0; i < N; i++) scratch[i] += a[i] += i;
        sum += a[77] + scratch[9];
    }
}

static void on_reduced_copy(void) {
#pragma omp parallel num_threads(1) reduction(+ : a)
#pragma omp for
    for (int i = 0; i < N; i++) a[i] += i;
}

#define CHECK(test) (advance(a), test(), printf(#test " %u %u\n", sum, a[99]))

int main(void) {
    CHECK(in_atomic);
    CHECK(in_sections);
    CHECK(in_task);
    CHECK(in_collapsed_loop);
    CHECK(on_private_copies);
    CHECK(on_reduced_copy);
    return 0;
}
