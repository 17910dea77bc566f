// memcpy, memmove and memset between kernels run where the data lies.
// expect: all
// max-bytes-moved: 150000
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 4000 };
static unsigned sums[N];

int main(void) {
    unsigned *now = calloc(N, sizeof *now), *next = calloc(N, sizeof *next);
    for (int t = 0; t < 40; t++) {
        memset(sums, t % 3, sizeof sums);
#pragma omp parallel for
        for (int i = 1; i < N - 1; i++) {
            sums[i] += now[i - 1] + now[i + 1] + i;
            next[i] = sums[i] / 3;
        }
        memcpy(now + 1, next + 1, (N - 2) * sizeof *now);
        printf("%u %u\n", now[t], sums[0]);
        if (t == 20) memmove(now, now + 3, 1000 * sizeof *now);
        if (t == 30) memcpy(next, now, (now[7] % 50) * sizeof *now);
    }
    unsigned total = 0;
    for (int i = 0; i < N; i++) total = total * 31 + now[i];
    printf("%u\n", total);
    free(now);
    free(next);
    return 0;
}
