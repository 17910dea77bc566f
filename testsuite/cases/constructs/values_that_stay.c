// An inner construct leaves its counter alone, and a thread keeps a value between two loops.
// expect: device
#include "show.h"
#define N 100
static int a[N][3], b[N];

int main(int argc, char **argv) {
    (void)argv;
    int shared = 77;
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        int own = 5;
#pragma omp parallel for
        for (own = 0; own < 3; own++) a[i][own] = i;
#pragma omp parallel for
        for (shared = 0; shared < 3; shared++) a[i][shared] += shared;
        b[i] = own;
    }
    SHOW("a", a);
    SHOW("b", b);
    printf("%d\n", shared);

#pragma omp parallel
    {
        int kept;
#pragma omp for schedule(static)
        for (int i = 0; i < N; i++) kept = b[i] + argc;
#pragma omp for schedule(static)
        for (int i = 0; i < N; i++) a[i][0] = kept;
    }
    SHOW("kept", a);
    return 0;
}
