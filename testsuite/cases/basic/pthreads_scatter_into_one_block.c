// One thread's region scatters into the even slots of a block while another thread fills the odd
// ones. expect: any
#include <pthread.h>
#include <stdio.h>
#define N 20011
static unsigned block[2 * N];
static int slot[N];

static void *fill_odd(void *unused) {
    for (int t = 0; t < 200; t++)
        for (int i = 0; i < N; i++) block[2 * i + 1] = block[2 * i + 1] * 3 + i + t;
    return unused;
}

int main(void) {
    pthread_t other;
    for (int i = 0; i < N; i++) slot[i] = 2 * (i * 37 % N);
    if (pthread_create(&other, NULL, fill_odd, NULL)) return 1;
    for (int t = 0; t < 40; t++) {
#pragma omp parallel for
        for (int i = 0; i < N; i++) block[slot[i]] = block[slot[i]] * 5 + i;
    }
    pthread_join(other, NULL);
    unsigned long long h = 0;
    for (int i = 0; i < 2 * N; i++) h = h * 1000003u + block[i];
    printf("%llu\n", h);
    return 0;
}
