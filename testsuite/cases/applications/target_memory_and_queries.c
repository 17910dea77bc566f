// Device memory routines and queries answer as in the ordinary build, inside loops too.
// expect: all
#include "show.h"

#include <omp.h>

enum { N = 200 };

int main(void) {
    int host = omp_get_initial_device(), device = omp_get_default_device();
    printf("%d devices, host %d, default %d\n", omp_get_num_devices(), host, device);

    int input[N], output[N] = {0};
    for (int i = 0; i < N; i++) input[i] = i * 3;
    int *buffer = omp_target_alloc(sizeof input, device);
    omp_target_memcpy(buffer, input, sizeof input, 0, 0, device, host);
    for (int step = 0; step < 2; step++) {
#pragma omp target teams distribute parallel for is_device_ptr(buffer) device(device)
        for (int i = 0; i < N; i++) buffer[i] += i + 1000 * omp_is_initial_device();
        omp_target_memcpy(output, buffer, 50 * sizeof(int), step * 50 * sizeof(int),
                          20 * sizeof(int), host, device);
    }
    SHOW("copied back", output);
    printf("read in place: %d\n", buffer[N - 1]);
    omp_target_free(buffer, device);

    int *view = input;
    printf("present: %d\n", omp_target_is_present(input, device));
#pragma omp target data map(tofrom : view[0 : N]) use_device_ptr(view)
    {
#pragma omp target teams distribute parallel for is_device_ptr(view)
        for (int i = 0; i < N; i++) view[i] += i % 5;
    }
    SHOW("through a device pointer", input);
    return 0;
}
