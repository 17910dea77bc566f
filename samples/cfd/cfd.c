// A shock wave in a closed box, on an unstructured mesh.
// Usage: cfd [squares per side] [time steps]
#include "euler.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

// The walls keep the mass and the energy as they were.
static void report(const Mesh *mesh, const Gas *gas) {
    double mass = 0.0, energy = 0.0, momentum = 0.0;
#pragma omp parallel for reduction(+ : mass, energy, momentum)
    for (int cell = 0; cell < mesh->cells; cell++) {
        mass += mesh->area[cell] * gas[cell].density;
        energy += mesh->area[cell] * gas[cell].energy;
        momentum += mesh->area[cell] * gas[cell].momentum_y;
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

    free(gas);
    free(next);
    mesh_destroy(mesh);
    return 0;
}
