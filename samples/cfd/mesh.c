#include "mesh.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    double x, y;
} Point;

void *allocate(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block) {
        perror("cfd");
        exit(1);
    }
    return block;
}

// A node of the square grid, pushed aside unless it lies on a wall.
static Point node(int side, int i, int j) {
    double dx = i % side == 0 ? 0.0 : ((i * 7 + j * 13) % 11 - 5) * 0.03;
    double dy = j % side == 0 ? 0.0 : ((i * 5 + j * 3) % 7 - 3) * 0.05;
    return (Point){(i + dx) / side, (j + dy) / side};
}

// The corners go anticlockwise, and face f runs from corner f to the next.
static void set_cell(Mesh *mesh, int cell, const Point corner[3], const int neighbour[3]) {
    for (int f = 0; f < 3; f++) {
        Point from = corner[f], to = corner[(f + 1) % 3];
        mesh->neighbour[3 * cell + f] = neighbour[f];
        mesh->normal_x[3 * cell + f] = to.y - from.y;
        mesh->normal_y[3 * cell + f] = from.x - to.x;
        mesh->area[cell] += 0.5 * (from.x + to.x) * (to.y - from.y);
    }
}

static void split_square(Mesh *mesh, int side, int i, int j) {
    int lower = 2 * (j * side + i), upper = lower + 1;
    int south = j > 0 ? upper - 2 * side : WALL, north = j + 1 < side ? lower + 2 * side : WALL;
    int west = i > 0 ? lower - 2 : WALL, east = i + 1 < side ? upper + 2 : WALL;
    Point a = node(side, i, j), b = node(side, i + 1, j);
    Point c = node(side, i + 1, j + 1), d = node(side, i, j + 1);
    set_cell(mesh, lower, (Point[]){a, b, c}, (int[]){south, east, upper});
    set_cell(mesh, upper, (Point[]){a, c, d}, (int[]){lower, north, west});
}

Mesh *mesh_create(int side) {
    Mesh *mesh = allocate(1, sizeof *mesh);
    mesh->cells = 2 * side * side;
    mesh->neighbour = allocate(mesh->cells, 3 * sizeof(int));
    mesh->normal_x = allocate(mesh->cells, 3 * sizeof(double));
    mesh->normal_y = allocate(mesh->cells, 3 * sizeof(double));
    mesh->area = allocate(mesh->cells, sizeof(double));
    for (int j = 0; j < side; j++)
        for (int i = 0; i < side; i++) split_square(mesh, side, i, j);
    return mesh;
}

void mesh_destroy(Mesh *mesh) {
    free(mesh->neighbour);
    free(mesh->normal_x);
    free(mesh->normal_y);
    free(mesh->area);
    free(mesh);
}
