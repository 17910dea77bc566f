// A bound below zero is huge when it is compared as unsigned, so the inner loop is skipped.
// expect: device
#include "show.h"
#define N 40
static int a[N][2 * N];

static void from_argument(int first, size_t end) {
#pragma omp parallel for
    for (int i = 0; i < N; i++)
        for (int j = first; j < end; j++) a[i][j + 8] += i + j;
    SHOW("argument", a);
}

static void down_to_previous_row(void) {
#pragma omp parallel for
    for (size_t i = 0; i < N; i++)
        for (size_t j = N; j > i - 1; j--) a[i][j] += 7;
    SHOW("down", a);
}

static void until_break(int *row, unsigned count) {
#pragma omp parallel for
    for (unsigned i = 0; i < count; i++)
        for (unsigned j = 0; j < i - 1; j++) {
            if (j == 30) break;
            row[i * 2 * N + j] += 3;
        }
    SHOW("break", a);
}

// The loop that is shared out compares in its counter's type.
static void all_but_last(unsigned count) {
#pragma omp parallel for
    for (int i = 0; i < count - 1; i++) a[i][0]++;
    SHOW("outer", a);
}

int main(void) {
    from_argument(2, N);
    from_argument(-3, N);
    down_to_previous_row();
    until_break(a[0], 1);
    until_break(a[0], N);
    all_but_last(N);
    all_but_last(0);
    return 0;
}
