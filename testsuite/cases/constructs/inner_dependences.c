// Inner loops that look independent and are not, and float sums whose order must stay.
// expect: all
#include "show.h"
#define N 7
#define M 45
static unsigned a[N][M][M];
static int target[M];
static float values[N][M * M], sums[N][M];

static void carried_by_memory(int distance) {
#pragma omp parallel for
    for (int s = 0; s < N; s++) {
        for (int j = 0; j < M - 1; j++)
            for (int i = 1; i < M; i++) a[s][i][j] += a[s][i - 1][j + 1] * 3;
        for (int j = 0; j < M - distance; j++) a[s][0][j + distance] += a[s][0][j];
        for (int j = 0; j < M - 1; j++) a[s][1][j] = a[s][1][j + 1] + 1;
        for (int j = 0; j < M; j++) a[s][2][j] += a[s][2][M / 2];
    }
    SHOW("memory", a);
}

static void repeated_targets(void) {
#pragma omp parallel for
    for (int s = 0; s < N; s++)
        for (int j = 0; j < M; j++) a[s][3][target[j]] = a[s][4][j];
#pragma omp parallel for
    for (int s = 0; s < N; s++)
        for (int j = 0; j < M; j++) a[s][5][j / 2] = a[s][6][j];
    SHOW("targets", a);
}

static void carried_by_scalars(void) {
#pragma omp parallel for
    for (int s = 0; s < N; s++) {
        unsigned latest = 0;
        int kept = 0;
        for (int j = 0; j < M; j++) {
            if (a[s][7][j] % 3 == 0) latest = j;
            a[s][8][j] = latest;
        }
        for (int j = 0; j < M; j++)
            if (a[s][9][j] & 4) a[s][10][kept++] = j;
        for (int j = 0; j < M; j++) {
            a[s][11][j] += 1;
            j += (int)(a[s][12][j] & 1);
        }
    }
    SHOW("scalars", a);
}

static void ordered_float_sums(void) {
#pragma omp parallel for
    for (int s = 0; s < N; s++) {
        for (int j = 0; j < M; j++) {
            float sum = 0.0f;
            for (int k = 0; k < M; k++) sum += values[s][k * M + j];
            sums[s][j] = sum;
        }
        for (int k = 0; k < M * M; k++) sums[s][0] += values[s][k];
    }
    SHOW("floats", sums);
}

int main(void) {
    for (int s = 0; s < N; s++) {
        for (int k = 0; k < M * M; k++) {
            a[s][k / M][k % M] = (s * M * M + k) * 2654435761u >> 9;
            values[s][k] = (float)(k % 5 ? 1 : -4000) / (float)(s + k + 3);
        }
    }
    for (int j = 0; j < M; j++) target[j] = j * j % 7;
    carried_by_memory(0);
    carried_by_memory(2);
    repeated_targets();
    carried_by_scalars();
    ordered_float_sums();
    return 0;
}
