#include "rt/omp2cuda_launch.h"

void run_library_loop(void) {
    static omp2cuda_site site = {.file = "library.c", .line = 1};
    omp2cuda_place(&(omp2cuda_launch){.site = &site});
    omp2cuda_loop_done();
}
