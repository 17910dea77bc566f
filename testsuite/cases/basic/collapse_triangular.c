// Collapsed nests whose inner bounds depend on the outer variable run each pair exactly once.
// expect: device
#include <stdio.h>
#define N 131
static int m[N][N];

static void show(const char *tag, long pairs) {
    unsigned long long h = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) h = h * 1000003u + (unsigned)m[i][j];
    printf("%s pairs %ld sum %llu\n", tag, pairs, h);
}

int main(void) {
    long pairs = 0;
#pragma omp parallel for collapse(2) reduction(+ : pairs)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < i; j++) {
            m[i][j] += i * 200 + j;
            pairs++;
        }
    show("strict lower", pairs);
    pairs = 0;
#pragma omp parallel for collapse(2) reduction(+ : pairs)
    for (int i = 0; i < N; i++)
        for (int j = i; j < N; j++) {
            m[i][j] += m[j][i] + 7;
            pairs++;
        }
    show("upper", pairs);
    pairs = 0;
#pragma omp parallel for collapse(3) reduction(+ : pairs)
    for (int i = 0; i < 30; i++)
        for (int j = i; j <= 2 * i + 1; j++)
            for (int k = 0; k < 2; k++) {
                m[i * 2 + k][j] -= k + j;
                pairs++;
            }
    show("wedge", pairs);
    return 0;
}
