// Succeeds only if a target region leaves the host. GCC 12 runs it on the host when it finds no
// device, even under OMP_TARGET_OFFLOAD=mandatory.
#include <omp.h>

int main(void) {
    int on_host = 1;
#pragma omp target map(from : on_host)
    on_host = omp_is_initial_device();
    return on_host;
}
