// With one runtime there is one report, and it has both this loop and the library's.
#include "rt/omp2cuda_launch.h"

void run_library_loop(void);

int main(void) {
    static omp2cuda_site site = {.file = "program.c", .line = 1};
    omp2cuda_decline(&site);
    omp2cuda_loop_done();
    run_library_loop();
    return 0;
}
