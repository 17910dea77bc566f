// The Euler equations of an ideal gas, by first-order finite volumes with Rusanov's flux.
#ifndef EULER_H
#define EULER_H

#include "mesh.h"

// The conserved quantities of one cell, per unit area.
typedef struct {
    double density, momentum_x, momentum_y, energy;
} Gas;

// A time step that is stable in every cell.
double stable_step(const Mesh *mesh, const Gas *gas);

void advance(const Mesh *mesh, double dt, const Gas *gas, Gas *next);

#endif
