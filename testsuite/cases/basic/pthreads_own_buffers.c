// Four pthreads run the same region at once, each with its own buffer, size and reduction.
// expect: device
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
struct job {
    int id, n;
    unsigned *v;
    unsigned long long chain;
};
static pthread_barrier_t start;

static unsigned long long step(unsigned *v, int n, unsigned salt) {
    unsigned long long s = 0;
#pragma omp parallel for reduction(+ : s)
    for (int i = 0; i < n; i++) {
        v[i] = v[i] * 22695477u + salt + i;
        s += (unsigned long long)v[i] * (i + 1);
    }
    return s;
}

static void *worker(void *arg) {
    struct job *j = arg;
    pthread_barrier_wait(&start);
    for (int t = 0; t < 5; t++) j->chain = j->chain * 1000003u + step(j->v, j->n, j->id + t);
    return NULL;
}

int main(void) {
    struct job jobs[4];
    pthread_t thread[4];
    if (pthread_barrier_init(&start, NULL, 4)) return 1;
    for (int k = 0; k < 4; k++) {
        int n = 3001 + k * 1777;
        jobs[k] = (struct job){k * 10, n, calloc(n, sizeof(unsigned)), 0};
        if (!jobs[k].v || pthread_create(&thread[k], NULL, worker, &jobs[k])) return 1;
    }
    for (int k = 0; k < 4; k++) {
        unsigned long long h = 0;
        pthread_join(thread[k], NULL);
        for (int i = 0; i < jobs[k].n; i++) h = h * 1000003u + jobs[k].v[i];
        printf("job %d chain %llu buffer %llu\n", k, jobs[k].chain, h);
        free(jobs[k].v);
    }
    pthread_barrier_destroy(&start);
    return 0;
}
