// Declared reductions over structs and scalars, with each kind of initialiser, and _Complex.
// expect: device
#include "show.h"

#include <complex.h>
#include <limits.h>

enum { N = 777 };

typedef struct {
    int value, index;
} Best;

typedef struct {
    int low[2], high[2];
} Box;

static Best better(Best a, Best b) {
    return a.value < b.value || (a.value == b.value && a.index < b.index) ? a : b;
}

static void widen(Box *box, const Box *other) {
    for (int d = 0; d < 2; d++) {
        if (other->low[d] < box->low[d]) box->low[d] = other->low[d];
        if (other->high[d] > box->high[d]) box->high[d] = other->high[d];
    }
}

#pragma omp declare reduction(best:Best : omp_out = better(omp_out, omp_in))                       \
    initializer(omp_priv = {INT_MAX, INT_MAX})
#pragma omp declare reduction(hull:Box : widen(&omp_out, &omp_in)) initializer(omp_priv = omp_orig)
#pragma omp declare reduction(modular : int, long : omp_out = (omp_out + omp_in) % 1009)

int main(void) {
    static int value[N];
    for (int i = 0; i < N; i++) value[i] = (i * 57 + 31) % 101 + 10;

    Best best = {INT_MAX, -1};
    Box box = {{50, 50}, {50, 50}};
    long residue = 5;
#pragma omp parallel for reduction(best : best) reduction(hull : box) reduction(modular : residue)
    for (int i = 0; i < N; i++) {
        best = better(best, (Best){value[i], i});
        Box point = {{value[i], i + 60}, {value[i], i + 60}};
        widen(&box, &point);
        residue = (residue + value[i] * i) % 1009;
    }
    printf("%d at %d; %d..%d by %d..%d; %ld\n", best.value, best.index, box.low[0], box.high[0],
           box.low[1], box.high[1], residue);

    static double complex wave[N];
    double complex sum = 1 + 2 * I;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++) {
        float complex z = value[i] + (i % 9 + 1) * I;
        wave[i] = z * conj(z + I) / 2 + cimag(z);
        sum += wave[i] * I - creal(wave[i]);
    }
    printf("%.1f %.1f\n", creal(sum), cimag(sum));
    SHOW("wave", wave);
    return 0;
}
