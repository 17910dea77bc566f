#include "scale.h"

#include <stdio.h>
#include <stdlib.h>

int main(void) {
    long *values = malloc(COUNT * sizeof *values), sum = 0;
    if (!values) return 1;
    for (int i = 0; i < COUNT; i++) values[i] = i;
    scale(values, COUNT);
    for (int i = 0; i < COUNT; i++) sum += values[i];
    printf("sum %ld\nfiles %s %s\n", sum, __FILE__, scale_file());
    free(values);
    return 0;
}
