// Arrays too large for a thread's own memory, declared where a jump passes them.
// expect: all
#include "show.h"
#define N 100
static int out[N];

static int after_goto(int i) {
    int result = 0;
    if (i % 2) goto done;
    int large[3000];
    large[i] = 4;
    result = large[i];
done:
    return result;
}

int main(void) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) switch (i % 3) {
            int large[2000];
        case 0:
            large[i] = i;
            out[i] = large[i];
            break;
        default: out[i] = after_goto(i);
        }
    SHOW("out", out);
    return 0;
}
