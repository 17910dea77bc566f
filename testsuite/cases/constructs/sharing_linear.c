// linear variables and pointers, with constant and variable steps, and their final values.
// expect: all
#include "show.h"
#define N 301
static int out[4 * N];

static void integers(int step) {
    int j = 2;
    long down = 5000000000L;
#pragma omp parallel for linear(j : step) linear(down : -2)
    for (int i = 0; i < N; i++) {
        out[j] += (int)(down % 1000) + i;
        j += step;
        down -= 2;
    }
    printf("after %d %ld\n", j, down);
    SHOW("integers", out);
}

static void strided_loop(void) {
    int count = 0;
#pragma omp parallel for simd linear(count)
    for (int i = 1000; i > 10; i -= 7) out[count++] ^= i;
    printf("count %d\n", count);
    SHOW("strided", out);
}

static void pointer(int *p) {
#pragma omp parallel for linear(p : 2)
    for (int i = 0; i < N; i++) {
        *p++ += i;
        *p++ -= i;
    }
    printf("advanced %td\n", p - out);
    SHOW("pointer", out);
}

int main(void) {
    integers(3);
    strided_loop();
    pointer(out + 9);
    return 0;
}
