// Flattened subscripts whose rows touch, overlap, coincide or run backwards.
// expect: all
#include "show.h"
#define SLABS 5
#define SLAB 1200
static unsigned a[SLABS * SLAB], b[SLABS * SLAB];

static void write_rows(int rows, int width, int pitch, int origin) {
#pragma omp parallel for
    for (int s = 0; s < SLABS; s++)
        for (int i = 0; i < rows; i++)
            for (int j = 0; j < width; j++) {
                int at = s * SLAB + origin + i * pitch + j;
                a[at] = a[at] * 3 + i + 2 * j;
            }
    SHOW("write", a);
}

static void read_windows(int rows, int width, int pitch) {
#pragma omp parallel for
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < width; j++) b[i * width + j] += a[i * pitch + j];
    SHOW("read", b);
}

// With a pitch below the width, a row is not a second dimension and the loops cannot be swapped.
static void write_columns(int rows, int width, int pitch) {
#pragma omp parallel for
    for (int s = 0; s < SLABS; s++)
        for (int j = 0; j < width; j++)
            for (int i = 0; i < rows; i++)
                b[s * SLAB + i * pitch + j] = b[s * SLAB + i * pitch + j] * 5 + j;
    SHOW("columns", b);
}

// Column -1 is the end of the row before.
static void reach_into_previous_row(int rows, int width) {
#pragma omp parallel for
    for (int s = 0; s < SLABS; s++)
        for (int i = 1; i < rows; i++)
            for (int j = 0; j < width; j++)
                a[s * SLAB + i * width + j] += a[s * SLAB + i * width + j - 1];
    SHOW("previous", a);
}

int main(void) {
    const int pitches[] = {40, 37, 36, 5, 0};
    for (int k = 0; k < 5; k++) {
        write_rows(29, 37, pitches[k], 0);
        write_rows(29, 37, -pitches[k], 1130);
        read_windows(101, 37, pitches[k]);
        write_columns(29, 37, pitches[k]);
    }
    reach_into_previous_row(29, 37);
    return 0;
}
