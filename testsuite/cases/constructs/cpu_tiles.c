// Iterations that run in step, in tiles, give the bits of the loop as written: with ragged edges,
// triangles, packed operands, structs and arrays as accumulators, and branches.
// expect: all
// cflags: -O3 -march=native -ffp-contract=off
// oclgrind: no-races
#include "show.h"

#include <math.h>

enum { MOST = 75 };

typedef struct {
    double x, y;
} Point;

static double a[MOST * MOST], b[MOST * MOST], c[MOST * MOST], sums[MOST];
static Point points[MOST], forces[MOST];

static void products(int m, int n, int depth, const double *left, const double *right,
                     double *out) {
#pragma omp parallel for
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) out[i * n + j] *= 0.7;
        for (int k = depth - 1; k >= 0; k--) {
            double factor = left[i * depth + k];
            for (int j = 0; j < n; j++) out[i * n + j] += factor * right[k * n + j];
        }
    }
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++) {
            double least = 9;
            for (int k = 0; k < depth; k++)
                least = fmin(least, left[i * depth + k] + right[j * depth + k]);
            out[i * n + j] -= least;
        }
    }
}

static void lines(int m, int n, const double *matrix, double *out) {
#pragma omp parallel for
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++) out[j] += matrix[i * n + j] / 3;
#pragma omp parallel for
    for (int i = 0; i < m; i++) {
        double sum = out[i];
        for (int j = 0; j < n; j++) sum = sum * 0.99 + matrix[i * n + j];
        out[i] = sum;
    }
}

static double folded(double d) {
    if (d > 2) return d - 4;
    return d;
}

static long pairs(int n, const Point *at, Point *force) {
    long near = 0;
#pragma omp parallel for reduction(+ : near)
    for (int i = 0; i < n; i++) {
        Point sum = {0.5, 0};
        double moments[2] = {1};
        for (int j = 0; j < n; j++) {
            double dx = folded(at[i].x - at[j].x), dy = at[i].y - at[j].y;
            double distance = sqrt(dx * dx + dy * dy);
            if (j == i || distance > 3) continue;
            sum.x += dx / (distance + 1);
            sum.y += dy / (distance + 1);
            moments[1] += moments[0] *= 1.01;
            near++;
        }
        sum.y += moments[1];
        force[i] = sum;
    }
    return near;
}

int main(void) {
    static const int sizes[] = {0, 1, 5, 31, 32, 33, 67, MOST};
    for (int i = 0; i < MOST * MOST; i++) a[i] = i * 37 % 101 / 7.0, b[i] = i * 11 % 53 / 9.0;
    for (int i = 0; i < MOST; i++) points[i] = (Point){a[i] / 3, b[i]};
    for (int k = 0; k < 8; k++) {
        products(sizes[(k + 3) % 8], sizes[k], sizes[(k + 5) % 8], a, b, c);
        lines(sizes[(k + 2) % 8], sizes[k], a, sums);
        printf("%ld\n", pairs(sizes[k], points, forces));
        SHOW("products", c);
        SHOW("lines", sums);
        SHOW("forces", forces);
    }
    return 0;
}
