// Measures what the GPU can do at best. Usage: ceilings ELEMENTS ORDER
// Prints the bandwidth of a copy of ELEMENTS doubles and the rate of cuBLAS's dgemm.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <vector>

#define CHECK(call) check((call), #call)

static void check(int status, const char *call) {
    if (status == 0) return;
    fprintf(stderr, "ceilings: error %d from %s\n", status, call);
    exit(1);
}

// Zeros would draw less power and so run at a higher clock.
static double *new_array(size_t count) {
    std::vector<double> values(count);
    for (size_t i = 0; i < count; i++) values[i] = (double)(i % 101) / 101;
    double *array;
    CHECK(cudaMalloc(&array, count * sizeof(double)));
    CHECK(cudaMemcpy(array, values.data(), count * sizeof(double), cudaMemcpyHostToDevice));
    return array;
}

template <typename Work> static double best_seconds(Work work) {
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    float best = 1e30f, milliseconds;
    for (int repeat = 0; repeat < 20; repeat++) {
        CHECK(cudaEventRecord(start));
        work();
        CHECK(cudaEventRecord(stop));
        CHECK(cudaEventSynchronize(stop));
        CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
        best = std::min(best, milliseconds);
    }
    return 1e-3 * best;
}

static void measure_copy(size_t count) {
    double *from = new_array(count), *to = new_array(count);
    size_t bytes = count * sizeof(double);
    double seconds =
        best_seconds([&] { CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice)); });
    printf("copy %.1f GB/s\n", 2e-9 * bytes / seconds);
}

static void measure_dgemm(int n) {
    size_t count = (size_t)n * n;
    double *a = new_array(count), *b = new_array(count), *c = new_array(count);
    const double alpha = 1.5, beta = 0.5;
    cublasHandle_t blas;
    CHECK(cublasCreate(&blas));
    double seconds = best_seconds([&] {
        CHECK(
            cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &alpha, a, n, b, n, &beta, c, n));
    });
    printf("dgemm %.1f GFLOP/s\n", 2e-9 * n * n * n / seconds);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: ceilings ELEMENTS ORDER\n");
        return 1;
    }
    measure_copy(atol(argv[1]));
    measure_dgemm(atoi(argv[2]));
    return 0;
}
