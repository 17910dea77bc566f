// Ordinary C identifiers such as new, class, threadIdx and min work inside a region.
// expect: device
#include <stdio.h>
#define N 5009
struct dim3 {
    int x, public, operator;
};
typedef unsigned template;
static template new[N];
static int class[N];
static const int warpSize = 5;

static int min(int this, int that) {
    return this < that ? this - 1 : that + 1;
}
static int atomicAdd(int try, int catch) {
    return try * 2 + catch;
}

int main(void) {
    struct dim3 blockDim = {3, 4, 9};
    int delete = 17, namespace = 2, gridDim = 100;
    for (int i = 0; i < N; i++) class[i] = i * 13 % 401;
#pragma omp parallel for
    for (int threadIdx = 0; threadIdx < N; threadIdx++) {
        struct dim3 blockIdx = {threadIdx % 7, class[threadIdx], delete};
        int virtual = min(blockIdx.public, gridDim), and = blockIdx.x * blockDim.x;
        int typename = atomicAdd(virtual, and) + warpSize * namespace;
        new[threadIdx] = (template)(typename * blockDim.operator+ blockIdx.operator);
    }
    unsigned long long h = 0;
    for (int i = 0; i < N; i++) h = h * 1000003u + new[i];
    printf("sum %llu\nends %u %u\n", h, new[0], new[N - 1]);
    return 0;
}
