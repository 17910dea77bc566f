// Structs of pointers passed by value, by pointer, nested, global and in arrays.
// expect: all
#include "show.h"

#include <stdlib.h>

enum { N = 301, PATCHES = 7 };

typedef struct {
    int count;
    int *position, *speed;
} Particles;

typedef struct {
    Particles *particles;
    struct {
        const short *force;
        int period;
    } field;
} World;

static World world;

static Particles make_particles(int count) {
    Particles p = {count, malloc(count * sizeof(int)), malloc(count * sizeof(int))};
    for (int i = 0; i < count; i++) {
        p.position[i] = i * 5 + count;
        p.speed[i] = i % 7;
    }
    return p;
}

static int moved(Particles p, int i) {
    return p.position[i] + p.speed[i];
}

static void drift(Particles p) {
#pragma omp parallel for
    for (int i = 0; i < p.count; i++) p.position[i] = moved(p, i);
}

static void kick(const World *w) {
#pragma omp parallel for
    for (int i = 0; i < w->particles->count; i++)
        w->particles->speed[i] += w->field.force[w->particles->position[i] % w->field.period];
}

static long momentum(void) {
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < world.particles->count; i++) sum += world.particles->speed[i];
    return sum;
}

static void drift_all(Particles *patches) {
#pragma omp parallel for schedule(dynamic)
    for (int k = 0; k < PATCHES; k++) {
        Particles *p = &patches[k];
        for (int i = 0; i < p->count; i++) p->position[i] = moved(*p, i);
    }
}

int main(void) {
    static const short force[] = {3, 0, 1, 4, 2};
    Particles patches[PATCHES];
    for (int k = 0; k < PATCHES; k++) patches[k] = make_particles(N - 40 * k);
    world.field.force = force;
    world.field.period = 5;
    for (int step = 0; step < 6; step++) {
        world.particles = &patches[step % 3];
        drift(*world.particles);
        kick(&world);
        drift_all(patches);
        int *old = patches[1].position;
        patches[1].position = patches[1].speed;
        patches[1].speed = old;
        printf("step %d: %ld\n", step, momentum());
    }
    for (int k = 0; k < PATCHES; k++) {
        show_bytes("positions", patches[k].position, patches[k].count * sizeof(int));
        free(patches[k].position);
        free(patches[k].speed);
    }
    return 0;
}
