// Arguments that overlap within a row make an inner loop sequential on some calls only.
// expect: all
#include "show.h"
#define ROWS 19
#define PITCH 160
static unsigned block[ROWS * PITCH], other[ROWS * PITCH];

static void blend(unsigned *out, const unsigned *in, int width) {
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < width; j++) out[i * PITCH + j] = in[i * PITCH + j] * 3 + j;
    SHOW("blend", block);
}

// The sum cannot stay in a register when the row that it reads holds it.
static void row_sums(unsigned *sums, const unsigned *in, int width) {
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < width; j++) sums[i * PITCH] += in[i * PITCH + j];
    SHOW("sums", block);
}

static void through_bytes(unsigned char *out, const unsigned *in, int width) {
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < width; j++)
            out[4 * i * PITCH + j] = (unsigned char)(in[i * PITCH + j] % 251);
    SHOW("bytes", block);
}

int main(void) {
    for (int i = 0; i < ROWS * PITCH; i++) block[i] = other[i] = i * 2654435761u;
    blend(block, other, 150);
    blend(block, block, 150);
    blend(block + 1, block, 150);
    blend(block, block + 3, 150);
    blend(block + 70, block, 70);
    blend(block + 69, block, 70);
    row_sums(block, other, 150);
    row_sums(block + 40, block, 150);
    through_bytes((unsigned char *)other, block, 150);
    through_bytes((unsigned char *)(block + 20), block, 150);
    return 0;
}
