// Reductions of whole arrays, of sections with an offset or a run-time length, and of a global.
// expect: all
#include "show.h"
#define N 2003
static long global_bins[3000];
static long global_sum = 9;

static void whole_arrays(void) {
    int counts[4][5] = {{1}};
    double most[3] = {-1.0, 1e9, -1.0};
    unsigned char bits[7] = {0};
#pragma omp parallel for reduction(+ : counts) reduction(max : most) reduction(| : bits)
    for (int i = 0; i < N; i++) {
        counts[i % 4][i * i % 5] += i;
        if (i * 17 % 1000 > most[i % 3]) most[i % 3] = i * 17 % 1000;
        bits[i % 7] |= 1 << (i % 14 / 2);
    }
    SHOW("counts", counts);
    SHOW("most", most);
    SHOW("bits", bits);
}

static void section(long *bins, int first, int length) {
#pragma omp parallel for reduction(+ : bins[first : length]) reduction(+ : global_sum)
    for (int i = 0; i < N; i++) {
        bins[first + i * 13 % length] += i;
        global_sum += i & 3;
    }
    SHOW("section", global_bins);
    printf("global %ld\n", global_sum);
}

static void inner_loop_feeds_array(int columns) {
    int least[columns];
    for (int j = 0; j < columns; j++) least[j] = 500;
#pragma omp parallel for reduction(min : least[ : columns])
    for (int i = 1; i < 40; i++)
        for (int j = 0; j < columns; j++)
            if (i * (j + 91) % 997 < least[j]) least[j] = i * (j + 91) % 997;
    show_bytes("columns", least, sizeof least);
}

int main(void) {
    whole_arrays();
    section(global_bins, 0, 1);
    section(global_bins + 10, 5, 37);
    section(global_bins, 100, 2900);
    inner_loop_feeds_array(67);
    return 0;
}
