// Molecular dynamics of a Lennard-Jones fluid in a periodic box: all pairs, velocity Verlet.
// Usage: md [atoms per side] [steps]
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define SPACING 1.1
#define CUTOFF 2.5
#define DT 0.002

typedef struct {
    double x, y, z;
} Vector;

static double jitter(unsigned *seed) {
    *seed = *seed * 1103515245u + 12345u;
    return (*seed >> 8) / 16777216.0 - 0.5;
}

static void place_on_lattice(int side, Vector *position, Vector *velocity) {
    unsigned seed = 1964;
    for (int i = 0; i < side * side * side; i++) {
        int column = i % side, row = i / side % side, layer = i / (side * side);
        position[i] = (Vector){column * SPACING, row * SPACING, layer * SPACING};
        velocity[i].x = 3.0 * jitter(&seed);
        velocity[i].y = 3.0 * jitter(&seed);
        velocity[i].z = 3.0 * jitter(&seed);
    }
}

static double nearest_image(double d, double box) {
    if (d > 0.5 * box) return d - box;
    if (d < -0.5 * box) return d + box;
    return d;
}

static double wrap(double x, double box) {
    return x - box * floor(x / box);
}

// Returns the potential energy.
static double compute_forces(int n, double box, const Vector *position, Vector *force) {
    double energy = 0.0;
#pragma omp parallel for reduction(+ : energy)
    for (int i = 0; i < n; i++) {
        Vector f = {0.0, 0.0, 0.0};
        for (int j = 0; j < n; j++) {
            double dx = nearest_image(position[i].x - position[j].x, box);
            double dy = nearest_image(position[i].y - position[j].y, box);
            double dz = nearest_image(position[i].z - position[j].z, box);
            double r2 = dx * dx + dy * dy + dz * dz;
            if (j == i || r2 > CUTOFF * CUTOFF) continue;
            double inverse6 = 1.0 / (r2 * r2 * r2);
            double strength = 24.0 * inverse6 * (2.0 * inverse6 - 1.0) / r2;
            f.x += strength * dx;
            f.y += strength * dy;
            f.z += strength * dz;
            energy += 2.0 * inverse6 * (inverse6 - 1.0);
        }
        force[i] = f;
    }
    return energy;
}

// Half a step of acceleration. Returns the kinetic energy.
static double kick(int n, const Vector *force, Vector *velocity) {
    double energy = 0.0;
#pragma omp parallel for reduction(+ : energy)
    for (int i = 0; i < n; i++) {
        Vector *v = &velocity[i];
        v->x += 0.5 * DT * force[i].x;
        v->y += 0.5 * DT * force[i].y;
        v->z += 0.5 * DT * force[i].z;
        energy += 0.5 * (v->x * v->x + v->y * v->y + v->z * v->z);
    }
    return energy;
}

static void drift(int n, double box, const Vector *velocity, Vector *position) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        position[i].x = wrap(position[i].x + DT * velocity[i].x, box);
        position[i].y = wrap(position[i].y + DT * velocity[i].y, box);
        position[i].z = wrap(position[i].z + DT * velocity[i].z, box);
    }
}

static void simulate(int n, double box, int steps, Vector *position, Vector *velocity,
                     Vector *force) {
    compute_forces(n, box, position, force);
    for (int step = 1; step <= steps; step++) {
        kick(n, force, velocity);
        drift(n, box, velocity, position);
        double potential = compute_forces(n, box, position, force);
        double kinetic = kick(n, force, velocity);
        if (step % 10 == 0 || step == steps)
            printf("step %3d: potential %.6f kinetic %.6f\n", step, potential / n, kinetic / n);
    }
}

int main(int argc, char **argv) {
    int side = argc > 1 ? atoi(argv[1]) : 17;
    int steps = argc > 2 ? atoi(argv[2]) : 25;
    if (side < 5 || side > 1000 || steps < 1) {
        fprintf(stderr, "usage: md [atoms per side, 5 to 1000] [steps]\n");
        return 1;
    }
    int n = side * side * side;
    Vector *position = calloc(n, sizeof(Vector));
    Vector *velocity = calloc(n, sizeof(Vector));
    Vector *force = calloc(n, sizeof(Vector));
    if (!position || !velocity || !force) {
        perror("md");
        exit(1);
    }
    place_on_lattice(side, position, velocity);

    double start = omp_get_wtime();
    simulate(n, side * SPACING, steps, position, velocity, force);
    fprintf(stderr, "time: %.4f s\n", omp_get_wtime() - start);

    free(position);
    free(velocity);
    free(force);
    return 0;
}
