#include "euler.h"

#include <math.h>

#define GAMMA 1.4
#define COURANT 0.9

static double pressure(Gas g) {
    double kinetic = 0.5 * (g.momentum_x * g.momentum_x + g.momentum_y * g.momentum_y) / g.density;
    return (GAMMA - 1.0) * (g.energy - kinetic);
}

// The speed of the fastest wave through a face, times the face's length.
static double wave_rate(Gas g, double nx, double ny) {
    double outflow = (g.momentum_x * nx + g.momentum_y * ny) / g.density;
    return fabs(outflow) + sqrt(GAMMA * pressure(g) / g.density * (nx * nx + ny * ny));
}

// The mirror image that stands behind a wall.
static Gas reflect(Gas g, double nx, double ny) {
    double push = 2.0 * (g.momentum_x * nx + g.momentum_y * ny) / (nx * nx + ny * ny);
    return (Gas){g.density, g.momentum_x - push * nx, g.momentum_y - push * ny, g.energy};
}

// Adds one side's share of the flux through a face.
static void add_flux(Gas *flux, Gas g, double nx, double ny, double damping) {
    double outflow = (g.momentum_x * nx + g.momentum_y * ny) / g.density, p = pressure(g);
    flux->density += 0.5 * (outflow + damping) * g.density;
    flux->momentum_x += 0.5 * ((outflow + damping) * g.momentum_x + p * nx);
    flux->momentum_y += 0.5 * ((outflow + damping) * g.momentum_y + p * ny);
    flux->energy += 0.5 * ((outflow + damping) * g.energy + p * outflow);
}

double stable_step(const Mesh *mesh, const Gas *gas) {
    int cells = mesh->cells;
    const double *normal_x = mesh->normal_x, *normal_y = mesh->normal_y, *area = mesh->area;
    double dt = INFINITY;
#pragma omp target teams distribute parallel for simd reduction(min : dt)
    for (int cell = 0; cell < cells; cell++) {
        double rate = 0.0;
        for (int face = 3 * cell; face < 3 * cell + 3; face++)
            rate += wave_rate(gas[cell], normal_x[face], normal_y[face]);
        dt = fmin(dt, COURANT * area[cell] / rate);
    }
    return dt;
}

void advance(const Mesh *mesh, double dt, const Gas *gas, Gas *next) {
    int cells = mesh->cells;
    const int *neighbour = mesh->neighbour;
    const double *normal_x = mesh->normal_x, *normal_y = mesh->normal_y, *area = mesh->area;
#pragma omp target teams distribute parallel for simd
    for (int cell = 0; cell < cells; cell++) {
        Gas here = gas[cell], flux = {0};
        for (int face = 3 * cell; face < 3 * cell + 3; face++) {
            double nx = normal_x[face], ny = normal_y[face];
            int behind = neighbour[face];
            Gas there = behind == WALL ? reflect(here, nx, ny) : gas[behind];
            double damping = fmax(wave_rate(here, nx, ny), wave_rate(there, nx, ny));
            add_flux(&flux, here, nx, ny, damping);
            add_flux(&flux, there, nx, ny, -damping);
        }
        double scale = dt / area[cell];
        next[cell].density = here.density - scale * flux.density;
        next[cell].momentum_x = here.momentum_x - scale * flux.momentum_x;
        next[cell].momentum_y = here.momentum_y - scale * flux.momentum_y;
        next[cell].energy = here.energy - scale * flux.energy;
    }
}
