// Unstructured meshes of triangles.
#ifndef MESH_H
#define MESH_H

#include <stddef.h>

enum { WALL = -1 };

// The faces of cell c are numbered 3c, 3c + 1 and 3c + 2.
typedef struct {
    int cells;
    int *neighbour;              // for each face, the cell behind it or WALL
    double *normal_x, *normal_y; // for each face; outward, and as long as the face
    double *area;                // for each cell
} Mesh;

// Zeroed memory; exits when there is none.
void *allocate(size_t count, size_t size);

// Covers the unit square with 2 side^2 irregular triangles, numbered from the bottom up.
Mesh *mesh_create(int side);

void mesh_destroy(Mesh *mesh);

#endif
