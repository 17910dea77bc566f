// Constant tables and strings outlive the block and the function that name them.
// expect: device
#include "show.h"
#define N 200
static int out[N];

static const int *weights(int i) {
    static const int odd[] = {3, 5, 7, 11}, even[] = {2, 4, 8, 16};
    return i % 2 ? odd : even;
}

static const char *name(int i) {
    return i % 2 ? "odd" : "even";
}

int main(void) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) out[i] = weights(i)[i % 4];
    SHOW("returned", out);

#pragma omp parallel for
    for (int i = 0; i < N; i++) out[i] = (unsigned char)name(i)[i % 3];
    SHOW("string", out);

#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        static const struct {
            int x[3];
        } zero;
        static const int none;
        const int *table;
        if (i % 3) {
            static const int small[] = {1, 2, 3, 4};
            table = small;
        } else {
            static const int large[] = {100, 200, 300, 400};
            table = large;
        }
        out[i] = table[i % 4] + zero.x[i % 3] + none;
    }
    SHOW("block", out);
    return 0;
}
