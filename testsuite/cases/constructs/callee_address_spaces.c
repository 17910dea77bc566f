// One helper is given private, shared and constant data, and a pointer may be either.
// expect: all
#include "show.h"
#define N 199
static const int primes[4] = {2, 3, 5, 7};
static int rows[N][4], out[N];
static int bias = 3;

static int total(const int *values) {
    return values[0] + values[1] + values[2] + values[3] + bias;
}

static void swap(int *x, int *y) {
    int old = *x;
    *x = *y;
    *y = old;
}

static int *larger(int *x, int *y) {
    return *x > *y ? x : y;
}

static int digit(int x) {
    static const char digits[] = "0123456789abcdef";
    return digits[x & 15] + "xyz"[x % 3];
}

static void fixed_spaces(void) {
    int on_host_stack[4] = {9, 8, 7, bias};
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        int local[4] = {i, 1, 2, digit(i)};
        swap(&local[0], &rows[i][i % 4]);
        swap(&local[1], &local[3]);
        out[i] = total(local) * total(rows[i]) + total(primes) + total(on_host_stack);
    }
    SHOW("fixed", out);
}

static void space_chosen_at_run_time(void) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        int local = 100;
        *larger(&local, &rows[i][i % 4]) += 1000;
        out[i] = local + rows[i][i % 4];
    }
    SHOW("chosen", out);
}

int main(void) {
    fixed_spaces();
    bias = 11;
    fixed_spaces();
    space_chosen_at_run_time();
    return 0;
}
