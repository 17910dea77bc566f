// 64-bit counters that pass the largest long, or cover more than half of their type's range.
// expect: device
#include <limits.h>
#include <stdio.h>

static void count(unsigned long first, unsigned long limit, unsigned long step) {
    unsigned long sum = 0, trips = 0;
#pragma omp parallel for reduction(+ : sum, trips)
    for (unsigned long i = first; i < limit; i += step) {
        sum += i % 1000003;
        trips++;
    }
    printf("%lu %lu\n", sum, trips);
}

__attribute__((noinline)) static void count_by_one(unsigned long first, unsigned long limit) {
    unsigned long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (unsigned long i = first; i < limit; i++) sum += i == LONG_MAX + 3UL ? 1000 : i % 7;
    printf("%lu\n", sum);
}

int main(void) {
    count_by_one(LONG_MAX - 20UL, LONG_MAX + 20UL);
    count(5, 1UL << 40, 1UL << 33);
    count(5, ULONG_MAX - (1UL << 61), 1UL << 60);
    count(LONG_MAX - 20UL, LONG_MAX + 20UL, 7);
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long i = LONG_MAX - 9; i > LONG_MIN / 2; i -= 1L << 59) sum += i % 1000003;
    printf("%ld\n", sum);
    return 0;
}
