// Declared reductions with each kind of initialiser, in combined and team loops.
// expect: all
#include <limits.h>
#include <stdio.h>

enum { N = 1531 };

typedef struct {
    char seen;
    double sum;
    int range[2];
} Summary;

static void start(Summary *summary) {
    *summary = (Summary){0, 0, {INT_MAX, INT_MIN}};
}

static void join(Summary *all, const Summary *part) {
    all->seen |= part->seen;
    all->sum += part->sum;
    if (part->range[0] < all->range[0]) all->range[0] = part->range[0];
    if (part->range[1] > all->range[1]) all->range[1] = part->range[1];
}

static unsigned gcd(unsigned a, unsigned b) {
    while (b) {
        unsigned rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

typedef struct {
    long x, y;
} Pair;

#pragma omp declare reduction(join:Summary : join(&omp_out, &omp_in)) initializer(start(&omp_priv))
#pragma omp declare reduction(gcd:unsigned : omp_out = gcd(omp_out, omp_in))
#pragma omp declare reduction(+ : Pair : omp_out.x += omp_in.x, omp_out.y += omp_in.y)
#pragma omp declare reduction(times:long : omp_out = omp_out * omp_in % 1009)                      \
    initializer(omp_priv = 1)

int main(void) {
    Summary summary = {0, 0.5, {40, 40}};
    unsigned divisor = 360;
    Pair pair = {1, 2};
    long product = 7, plain = 3;
#pragma omp parallel for reduction(join : summary) reduction(gcd : divisor)                        \
    reduction(+ : pair, plain)
    for (int i = 0; i < N; i++) {
        int value = i * 37 % 211 + 5;
        join(&summary, &(Summary){(char)(1 << i % 5), value, {value, value}});
        divisor = gcd(divisor, 24U * value);
        pair.x += value;
        pair.y -= i;
        plain += i;
    }
#pragma omp parallel
    {
#pragma omp for reduction(times : product) reduction(+ : pair) schedule(dynamic, 7)
        for (int i = 0; i < N; i++) {
            product = product * (i % 1000 + 1) % 1009;
            for (int k = 0; k < 40; k++) pair.x += k ^ i;
        }
    }
    printf("%d %.1f %d..%d %u\n", summary.seen, summary.sum, summary.range[0], summary.range[1],
           divisor);
    printf("%ld %ld %ld %ld\n", pair.x, pair.y, plain, product);
    return 0;
}
