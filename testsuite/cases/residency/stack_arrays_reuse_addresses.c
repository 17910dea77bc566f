// Stack arrays come and go at the same address, and a kernel's indirect subscripts need their
// extent. expect: all
#include <stdio.h>

enum { N = 1000 };

typedef struct {
    unsigned values[N];
} Block;

static unsigned gather(const unsigned *values, const int *order, int n) {
    unsigned sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++) sum += values[order[i]] * (i + 1);
    return sum;
}

static void scale(unsigned *values, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) values[i] *= 3;
}

static unsigned fixed(unsigned seed, const int *order) {
    unsigned values[N] = {seed, 2 * seed};
    scale(values, N);
    if (seed == 2) return 0;
    return gather(values, order, N);
}

static unsigned variable(int n, const int *order) {
    unsigned values[n];
    for (int i = 0; i < n; i++) values[i] = i + n;
    scale(values, n);
    return gather(values, order, N);
}

static unsigned by_value(Block block, const int *order) {
    scale(block.values, N);
    return gather(block.values, order, N);
}

static unsigned kept(const int *order) {
    static unsigned values[N] = {5, 6, 7};
    scale(values, N);
    return gather(values, order, N);
}

int main(void) {
    int order[N];
    unsigned small[4] = {1, 2, 3, 4};
    int small_order[4] = {3, 1, 2, 0};
    for (int i = 0; i < N; i++) order[i] = i * 7 % N;
    for (unsigned t = 1; t < 5; t++) {
        Block block = {{t, t + 1}};
        printf("%u\n", fixed(t, order));
        printf("%u\n", variable(N + (int)t, order));
        printf("%u\n", by_value(block, order));
        printf("%u\n", kept(order));
        small[t - 1] += gather(small, small_order, 4);
    }
    printf("%u\n", small[3]);
    return 0;
}
