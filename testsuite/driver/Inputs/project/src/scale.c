#include "scale.h"

void scale(long *values, int count) {
#pragma omp parallel for
    for (int i = 0; i < count; i++) values[i] *= FACTOR;
}

const char *scale_file(void) {
    return __FILE__;
}
