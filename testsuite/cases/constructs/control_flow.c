// switch, goto, early exits and side effects in conditions, inside a loop's body.
// expect: all
#include "show.h"
#define N 311
static int out[N];
static int grid[N][16];

static int classify(int x) {
    int score = 0;
    switch (x % 9) {
    case 0: score += 1; // fall through
    case 1: score += 2; break;
    default: score = -x; break;
    case 4:
    case 5: return 99;
    case 7: {
        int twice = 2 * x;
        score = twice;
    }
    }
    return score;
}

static void jumps(void) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        int tries = 0, x = i;
    again:
        x = x * 5 % 97;
        if (++tries < 6 && x > 20) goto again;
        if (x % 4 == 0) goto done;
        int bonus = classify(i);
        for (int j = 0; j < 9; j++)
            for (int k = 0; k < 9; k++)
                if (j * k == x) goto done;
        x += bonus;
    done:
        out[i] = x * 10 + tries;
    }
    SHOW("jumps", out);
}

static void early_exits(void) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        switch (i % 5) {
        case 2: continue;
        case 3: out[i]++; break;
        default: break;
        }
        for (int j = 0; j < 16; j++) {
            if (j == i % 7) continue;
            if (j > i % 19) break;
            grid[i][j] = i + j;
        }
        int k = i;
        do {
            if (k % 2) continue;
            out[i] += k;
        } while ((k /= 3) > 0);
        while (k++ < 3 && (out[i] += 2, out[i] % 3)) out[i] ^= k;
    }
    SHOW("exits", out);
    SHOW("grid", grid);
}

int main(void) {
    jumps();
    early_exits();
    return 0;
}
