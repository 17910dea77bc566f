// Named critical sections keep several related variables consistent with each other.
// expect: any
#include <stdio.h>
#define N 12007
static int score[N];

int main(void) {
    int best = -1, where = -1;
    struct {
        long count, weighted;
    } kind[3] = {{1, 0}, {2, 0}, {3, 0}};
    for (int i = 0; i < N; i++) score[i] = (i * 389 + 71) % 2003;
#pragma omp parallel for schedule(dynamic, 50)
    for (int i = 0; i < N; i++) {
        int s = score[i];
#pragma omp critical(leader)
        if (s > best || (s == best && i < where)) {
            best = s;
            where = i;
        }
        if (s % 4 != 3) {
#pragma omp critical(ledger)
            {
                kind[s % 4].count++;
                kind[s % 4].weighted += (long)s * i;
            }
        }
    }
    printf("best %d at %d\n", best, where);
    for (int k = 0; k < 3; k++) printf("kind %d %ld %ld\n", k, kind[k].count, kind[k].weighted);
    return 0;
}
