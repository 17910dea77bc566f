// K-means clustering of points that lie in overlapping clouds.
// Usage: kmeans [points] [iterations]
#include "cluster.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Whole numbers, whose sums are the same in any order.
static void scatter(int n, double **point) {
    unsigned seed = 3;
    for (int i = 0; i < n; i++) {
        int cloud = i % 17;
        for (int f = 0; f < FEATURES; f++) {
            seed = seed * 1664525u + 1013904223u;
            point[i][f] = cloud * (f + 3) % 11 * 1000 + (seed >> 19);
        }
    }
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 500009;
    int iterations = argc > 2 ? atoi(argv[2]) : 21;
    if (n < CLUSTERS || n > 200000000 || iterations < 0) {
        fprintf(stderr, "usage: kmeans [points, 12 to 200000000] [iterations]\n");
        return 1;
    }
    double **point = table_create(n), **centre = table_create(CLUSTERS);
    int *membership = allocate(n, sizeof *membership);
    scatter(n, point);
    for (int c = 0; c < CLUSTERS; c++) memcpy(centre[c], point[c], FEATURES * sizeof(double));

    double start = omp_get_wtime();
    long changes = 0;
    for (int i = 0; i < iterations; i++) changes += improve(n, point, centre, membership);
    fprintf(stderr, "time: %.4f s\n", omp_get_wtime() - start);

    printf("%ld changes of cluster\n", changes);
    for (int c = 0; c < CLUSTERS; c++) {
        printf("centre %d:", c);
        for (int f = 0; f < FEATURES; f++) printf(" %.0f", centre[c][f]);
        printf("\n");
    }
    table_destroy(point);
    table_destroy(centre);
    free(membership);
    return 0;
}
