// A loop that stores pointers in shared memory.
// expect: any
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    enum { N = 40 };
    int *row[N] = {0}, length[N] = {0}, *largest[N];
    for (int round = 1; round <= 3; round++) {
        for (int r = 0; r < N; r += round + 1) {
            row[r] = realloc(row[r], (length[r] + r + 1) * sizeof(int));
            for (int i = 0; i <= r; i++) row[r][length[r]++] = (i * 37 + r) % 23;
        }
#pragma omp parallel for
        for (int r = 0; r < N; r++) {
            largest[r] = row[r];
            for (int i = 0; i < length[r]; i++) {
                row[r][i] += round * (i % 3);
                if (row[r][i] > *largest[r]) largest[r] = &row[r][i];
            }
        }
        long sum = 0;
        for (int r = 0; r < N; r++)
            sum += largest[r] ? *largest[r] * (largest[r] - row[r] + 1) : -1;
        printf("round %d: %ld\n", round, sum);
    }
    for (int r = 0; r < N; r++) free(row[r]);
    return 0;
}
