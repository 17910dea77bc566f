// Only the steps that print fetch the array, whether an if, a switch or && selects them.
// expect: all
// max-bytes-moved: 90000
#include <stdio.h>

#define N 4000
#define TRACE(t)                                                                                   \
    do {                                                                                           \
        if ((t) == 25) printf("trace %u\n", digest());                                             \
    } while (0)
static unsigned field[N];

static unsigned digest(void) {
    unsigned hash = 0;
    for (int i = 0; i < N; i++) hash = hash * 31 + field[i];
    return hash;
}

int main(void) {
    int t = 0;
    while (t < 40 || digest() == 0) {
#pragma omp parallel for
        for (int i = 0; i < N; i++) field[i] = field[i] * 3 + i + t;
        if (t == 7 && digest() != 1) puts("checked");
        switch (t) {
        case 12: printf("%u\n", digest()); break;
        default: break;
        }
        TRACE(t);
        t++;
    }
    printf("%u\n", digest());
    return 0;
}
