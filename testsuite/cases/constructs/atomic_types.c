// Atomic updates of every width, with neighbours in the same word updated at once.
// expect: all
#include "show.h"
#define N 1501
static unsigned char bytes[7];
static short shorts[5];
static unsigned words[6] = {1, 1, ~0u, 0, 1u << 31, 1};
static long long longs[3];
static float floats[3];
static double doubles[3] = {0.0, 1.0, 1.0};
static struct {
    char tag;
    int count;
} records[4];

static void integers(void) {
    int shared_count = 0;
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
#pragma omp atomic
        bytes[i % 7] += (unsigned char)i;
#pragma omp atomic update
        shorts[i % 5]--;
#pragma omp atomic
        longs[i % 3] -= (long long)i << 33;
#pragma omp atomic seq_cst
        ++records[i % 4].count;
#pragma omp atomic relaxed
        shared_count = 2 + shared_count;
    }
    printf("count %d\n", shared_count);
}

static void operators(void) {
#pragma omp parallel for
    for (int i = 0; i < 20; i++) {
#pragma omp atomic
        words[0] *= 2 * i + 1;
#pragma omp atomic
        words[1] <<= 1;
#pragma omp atomic
        words[2] &= ~(1u << i);
#pragma omp atomic
        words[3] ^= i * 2654435761u;
#pragma omp atomic
        words[4] >>= 1;
#pragma omp atomic
        words[5] = 77 - words[5];
    }
}

static void reals(void) {
#pragma omp parallel for
    for (int i = 0; i < 300; i++) {
#pragma omp atomic
        floats[i % 3] += 0.25 * i;
#pragma omp atomic
        doubles[0] -= i;
#pragma omp atomic
        doubles[1] *= 2;
#pragma omp atomic
        doubles[2] /= 2.0;
    }
}

int main(void) {
    integers();
    operators();
    reals();
    SHOW("bytes", bytes);
    SHOW("shorts", shorts);
    SHOW("words", words);
    SHOW("longs", longs);
    SHOW("floats", floats);
    SHOW("doubles", doubles);
    SHOW("records", records);
    return 0;
}
