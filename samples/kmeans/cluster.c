#include "cluster.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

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

static int nearest(const double *point, double **centre) {
    int best = 0;
    double least = INFINITY;
    for (int c = 0; c < CLUSTERS; c++) {
        double distance = 0.0;
        for (int f = 0; f < FEATURES; f++)
            distance += (point[f] - centre[c][f]) * (point[f] - centre[c][f]);
        if (distance < least) {
            least = distance;
            best = c;
        }
    }
    return best;
}

// Centres are rounded, so that distances are exact and no tie depends on the compiler.
static void move_centres(int threads, double ***sum, int (*count)[CLUSTERS], double **centre) {
    for (int c = 0; c < CLUSTERS; c++) {
        int members = 0;
        for (int t = 0; t < threads; t++) members += count[t][c];
        if (members == 0) continue;
        for (int f = 0; f < FEATURES; f++) {
            double total = 0.0;
            for (int t = 0; t < threads; t++) total += sum[t][c][f];
            centre[c][f] = rint(total / members);
        }
    }
}

int improve(int n, double **point, double **centre, int *membership) {
    int threads = omp_get_max_threads(), changed = 0;
    int(*count)[CLUSTERS] = allocate(threads, sizeof *count);
    double ***sum = allocate(threads, sizeof *sum);
    for (int t = 0; t < threads; t++) sum[t] = table_create(CLUSTERS);

#pragma omp parallel
    {
        int me = omp_get_thread_num();
#pragma omp for reduction(+ : changed)
        for (int i = 0; i < n; i++) {
            int c = nearest(point[i], centre);
            if (membership[i] != c) changed++;
            membership[i] = c;
            count[me][c]++;
            for (int f = 0; f < FEATURES; f++) sum[me][c][f] += point[i][f];
        }
    }
    move_centres(threads, sum, count, centre);

    for (int t = 0; t < threads; t++) table_destroy(sum[t]);
    free(sum);
    free(count);
    return changed;
}
