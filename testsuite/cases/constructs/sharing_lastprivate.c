// Values that leave a loop: lastprivate in its forms, and shared scalars with one writer.
// expect: device
#include "show.h"
#define N 401
static int data[N];
static double global;

static void last_iteration(int n) {
    int i, row[4] = {0}, both = 40;
    struct {
        char tag;
        double value;
    } pair = {0, 0.0};
#pragma omp parallel for lastprivate(i, row, pair, global, both) firstprivate(both)
    for (i = 2; i < n; i += 5) {
        for (int k = 0; k < 4; k++) row[k] = data[i] + k;
        pair.tag = (char)(i & 63);
        pair.value = global = data[i] * 0.5;
        if (i + 5 >= n) both += i;
    }
    printf("%d %d %d %d %.1f %.1f %d\n", i, row[0], row[3], pair.tag, pair.value, global, both);
}

static void inner_index(int n) {
    int j = 0, value = 0;
#pragma omp parallel for lastprivate(j, value)
    for (int i = 0; i < 9; i++)
        for (j = 0; j < n - i; j++) value = data[j] + i;
    printf("inner %d %d\n", j, value);
}

static void conditional(int wanted) {
    int found = -1;
#pragma omp parallel for lastprivate(conditional : found)
    for (int i = 0; i < N; i++)
        if (data[i] % 10 == wanted) found = i;
    printf("conditional %d\n", found);
}

static void single_writer(int wanted) {
    int where = -1;
#pragma omp parallel for shared(where)
    for (int i = 0; i < N; i++)
        if (data[i] == wanted) where = i;
    printf("where %d\n", where);
}

int main(void) {
    for (int i = 0; i < N; i++) data[i] = i * 7 % N;
    last_iteration(N);
    last_iteration(3);
    inner_index(77);
    conditional(3);
    single_writer(123);
    single_writer(-5);
    return 0;
}
