// Unmapped temporaries of a target loop are private, and the host's variables keep their values.
// expect: all
#include "show.h"

enum { N = 200, TERMS = 9 };

int main(void) {
    static int a[N];
    int k = -1;
#pragma omp target teams distribute parallel for map(from : a)
    for (int i = 0; i < N; i++) {
        int sum = 0;
#pragma omp simd reduction(+ : sum)
        for (k = 0; k < TERMS; k++) sum += i * k % 7;
        a[i] = sum;
    }
    SHOW("a", a);
    printf("%d\n", k);
    return 0;
}
