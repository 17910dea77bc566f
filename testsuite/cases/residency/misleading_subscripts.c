// Subscripts that wrap, or whose variables change out of sight, are not taken at face value.
// expect: all
#include <stdint.h>
#include <stdio.h>

enum { N = 1000 };
static unsigned a[N], sum;
static int counter;

static void advance(void) {
    printf("%u\n", sum);
#pragma omp parallel for
    for (int i = 0; i < N; i++) a[i] = a[i] * 3 + i;
}

static void skip_ahead(void) {
    counter += 300;
}

int main(void) {
    advance();
    for (counter = 0; counter < 10; counter++) {
        skip_ahead();
        sum += a[counter];
    }
    advance();
    int at = 3, *alias = &at;
    for (int i = 0; i < 3; i++) {
        sum += a[at];
        *alias += 300;
    }
    advance();
    for (unsigned i = 5; i < 10; i--) sum += a[i];
    advance();
    for (size_t i = 0; i < SIZE_MAX; i++) {
        if (i == 900) break;
        sum += a[i];
    }
    advance();
    unsigned minus_one = UINT32_MAX;
    for (unsigned i = 1; i < 700; i++) sum += a[i + minus_one];
    advance();
    for (int i = 250; i < 270; i++) sum += a[(unsigned char)i];
    advance();
    sum += ({
        int at = 800;
        advance();
        a[at];
    });
    advance();
    return 0;
}
