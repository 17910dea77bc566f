// Names that hide a function which kernels call, and members that renaming would make alike.
// expect: all
#include "show.h"
#define N 100
static struct {
    int class, class_;
} pairs[N];
static int bins[3];

int main(void) {
    int get_global_id = 3, get_global_size = 4;
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        int atomic_add = i + get_global_id, atomicAdd = get_global_size;
        pairs[i].class = atomic_add;
        pairs[i].class_ = 2 * i;
#pragma omp atomic
        bins[i % 3] += atomic_add + atomicAdd;
    }
    SHOW("pairs", pairs);
    SHOW("bins", bins);
    return 0;
}
