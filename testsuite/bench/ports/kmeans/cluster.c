#include "cluster.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LANES = 32768, SLOTS = CLUSTERS * (FEATURES + 1) };

void *allocate(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block) {
        perror("kmeans");
        exit(1);
    }
    return block;
}

double **table_create(int rows) {
    double **table = allocate(rows, sizeof *table);
    table[0] = allocate(rows, FEATURES * sizeof **table);
    for (int i = 1; i < rows; i++) table[i] = table[i - 1] + FEATURES;
    return table;
}

void table_destroy(double **table) {
    free(table[0]);
    free(table);
}

static int nearest(const double *point, const double *centre) {
    int best = 0;
    double least = INFINITY;
    for (int c = 0; c < CLUSTERS; c++) {
        double distance = 0.0;
        for (int f = 0; f < FEATURES; f++)
            distance +=
                (point[f] - centre[c * FEATURES + f]) * (point[f] - centre[c * FEATURES + f]);
        if (distance < least) {
            least = distance;
            best = c;
        }
    }
    return best;
}

// Centres are rounded, so that distances are exact and no tie depends on the compiler.
static void move_centres(const double *total, double *centre) {
    for (int c = 0; c < CLUSTERS; c++) {
        const double *sum = total + c * (FEATURES + 1);
        if (sum[FEATURES] == 0.0) continue;
        for (int f = 0; f < FEATURES; f++) centre[c * FEATURES + f] = rint(sum[f] / sum[FEATURES]);
    }
}

// Each lane keeps sums of its own, with the count as a last feature, which avoids atomics.
int improve(int n, const double *point, double *centre, int *membership) {
    static double partial[SLOTS][LANES];
    double total[SLOTS];
    int changed = 0;
// Only the first call allocates.
#pragma omp target enter data map(alloc : partial)
#pragma omp target teams distribute parallel for simd reduction(+ : changed)                       \
    map(to : centre[0 : CLUSTERS * FEATURES])
    for (int lane = 0; lane < LANES; lane++) {
        for (int slot = 0; slot < SLOTS; slot++) partial[slot][lane] = 0.0;
        for (int i = lane; i < n; i += LANES) {
            int c = nearest(point + i * FEATURES, centre);
            if (membership[i] != c) changed++;
            membership[i] = c;
            for (int f = 0; f < FEATURES; f++)
                partial[c * (FEATURES + 1) + f][lane] += point[i * FEATURES + f];
            partial[c * (FEATURES + 1) + FEATURES][lane]++;
        }
    }
#pragma omp target teams distribute map(from : total)
    for (int slot = 0; slot < SLOTS; slot++) {
        double sum = 0.0;
#pragma omp parallel for simd reduction(+ : sum)
        for (int lane = 0; lane < LANES; lane++) sum += partial[slot][lane];
        total[slot] = sum;
    }
    move_centres(total, centre);
    return changed;
}
