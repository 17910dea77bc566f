// Arrays that count from a large number are reached through pointers into their neighbours.
// expect: device
#include <stdio.h>
#include <stdlib.h>

enum { N = 2000, LOW = 1500 };

static unsigned *new_vector(long low, long high) {
    unsigned *vector = calloc(high - low + 1, sizeof *vector);
    return vector - low;
}

static void scatter(unsigned *to, const int *places) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) to[places[i]] += i;
}

static void scale(unsigned *values, int low) {
#pragma omp parallel for
    for (int i = low; i < low + N; i++) values[i] = values[i] * 3 + 1;
}

static unsigned gather(const unsigned *from, const int *places) {
    unsigned sum = 0;
    for (int i = 0; i < N; i++) sum = sum * 31 + from[places[i]];
    return sum;
}

int main(void) {
    int *places = malloc(N * sizeof *places);
    for (int i = 0; i < N; i++) places[i] = LOW + i * 7 % N;
    unsigned *first = new_vector(LOW, LOW + N - 1);
    unsigned *block = calloc(N, sizeof *block), *third = calloc(N, sizeof *third);
    unsigned *second = &block[-LOW];
    third -= LOW;
    for (int t = 0; t < 3; t++) {
        scatter(first, places);
        scatter(second, places);
        scale(third, LOW);
        printf("%u ", gather(third, places));
        printf("%u ", gather(second, places));
        printf("%u\n", gather(first, places));
    }
    return 0;
}
