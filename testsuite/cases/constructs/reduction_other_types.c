// Reductions of floats, doubles, _Bool and enums, on values that round nowhere.
// expect: all
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#define N 1003
enum level { LOW = -2, MIDDLE = -1, HIGH = 7 };

static void floats(int n) {
    float sum = 0.5f, product = 3.0f, least = 1e30f, most = -1e30f, every = 2.0f;
#pragma omp parallel for reduction(+ : sum) reduction(* : product) reduction(min : least)          \
    reduction(max : most) reduction(&& : every)
    for (int i = 0; i < n; i++) {
        sum += (float)(i % 9) * 0.25f;
        product *= i % 100 == 0 ? -2.0f : 1.0f;
        least = fminf(least, (float)(5 + i * 31 % N));
        most = fmaxf(most, (float)(-5 - i * 31 % N));
        every = every && i >= 0;
    }
    if (n > 0)
        printf("float %a %a %a %a %a\n", sum, product, least, most, every);
    else
        printf("float, no trips %a %a %a %a\n", sum, product, least, most);
}

static void doubles(void) {
    double difference = 1e15, product = 1.0, least = 1e308, most = -1e308, some = 0.0;
#pragma omp parallel for reduction(- : difference) reduction(* : product) reduction(min : least)   \
    reduction(max : most) reduction(|| : some)
    for (int i = 0; i < N; i++) {
        difference -= i * 0.5;
        product = (i % 3 ? 1.0 : 0.5) * product;
        if (1e300 * (i + 1) < least) least = 1e300 * (i + 1);
        if (-1e300 * (i + 1) > most) most = -1e300 * (i + 1);
        some = some || i == 700;
    }
    printf("double %a %a %a %a %a\n", difference, product, least, most, some);
}

static void booleans_and_enums(void) {
    bool every = true, some = false, parity = true, none = false;
    enum level highest = LOW;
#pragma omp parallel for reduction(&& : every) reduction(|| : some) reduction(^ : parity)          \
    reduction(| : none) reduction(max : highest)
    for (int i = 0; i < N; i++) {
        every = every && i != 512;
        some = some || i == N - 1;
        parity ^= i % 5 == 0;
        none |= i > N;
        if (i == 33 && highest < MIDDLE) highest = MIDDLE;
    }
    printf("bool %d %d %d %d enum %d\n", every, some, parity, none, highest);
}

int main(void) {
    floats(N);
    floats(0);
    doubles();
    booleans_and_enums();
    return 0;
}
