// The cfd sample, ported to OpenMP offloading.
// Usage: cfd [squares per side] [time steps]
#include "euler.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

// The walls keep the mass and the energy as they were.
static void report(const Mesh *mesh, const Gas *gas) {
    int cells = mesh->cells;
    const double *area = mesh->area;
    double mass = 0.0, energy = 0.0, momentum = 0.0;
#pragma omp target teams distribute parallel for simd reduction(+ : mass, energy, momentum)
    for (int cell = 0; cell < cells; cell++) {
        mass += area[cell] * gas[cell].density;
        energy += area[cell] * gas[cell].energy;
        momentum += area[cell] * gas[cell].momentum_y;
    }
    printf("mass %.6f, energy %.6f, upward momentum %.6f\n", mass, energy, momentum);
}

int main(int argc, char **argv) {
    int side = argc > 1 ? atoi(argv[1]) : 301;
    int steps = argc > 2 ? atoi(argv[2]) : 101;
    if (side < 1 || side > 10000 || steps < 0) {
        fprintf(stderr, "usage: cfd [squares per side, 1 to 10000] [time steps]\n");
        return 1;
    }
    Mesh *mesh = mesh_create(side);
    Gas *gas = allocate(mesh->cells, sizeof *gas);
    Gas *next = allocate(mesh->cells, sizeof *next);
    for (int cell = 0; cell < mesh->cells; cell++)
        gas[cell] =
            cell < mesh->cells / 3 ? (Gas){1.0, 0.0, 0.0, 2.5} : (Gas){0.125, 0.0, 0.0, 0.25};

    double start = omp_get_wtime(), elapsed = 0.0;
    int n = mesh->cells, *neighbour = mesh->neighbour;
    double *normal_x = mesh->normal_x, *normal_y = mesh->normal_y, *area = mesh->area;
#pragma omp target enter data map(to : neighbour[0 : 3 * n], normal_x[0 : 3 * n],                  \
                                      normal_y[0 : 3 * n], area[0 : n], gas[0 : n])                \
    map(alloc : next[0 : n])
    for (int step = 0; step < steps; step++) {
        double dt = stable_step(mesh, gas);
        advance(mesh, dt, gas, next);
        elapsed += dt;
        Gas *old = gas;
        gas = next;
        next = old;
    }
    printf("reached t = %.6e\n", elapsed);
    report(mesh, gas);
    fprintf(stderr, "time: %.4f s\n", omp_get_wtime() - start);

#pragma omp target exit data map(delete : neighbour[0 : 3 * n], normal_x[0 : 3 * n],               \
                                     normal_y[0 : 3 * n], area[0 : n], gas[0 : n], next[0 : n])
    free(gas);
    free(next);
    mesh_destroy(mesh);
    return 0;
}
