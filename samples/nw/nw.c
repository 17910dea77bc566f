// Needleman-Wunsch alignment of a DNA sequence with a mutated copy, by anti-diagonals.
// Usage: nw [length] [gap penalty]
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

// The bases are A, G, C and T. A swap within the first or the last two is the likelier mutation.
static const int similarity[4][4] = {
    {5, -1, -4, -4}, {-1, 5, -4, -4}, {-4, -4, 5, -1}, {-4, -4, -1, 5}};

static int maximum(int a, int b) {
    return a > b ? a : b;
}

static unsigned draw(unsigned *seed, unsigned limit) {
    *seed = *seed * 1664525u + 1013904223u;
    return (*seed >> 16) % limit;
}

static void make_sequences(int n, unsigned char *a, unsigned char *b) {
    unsigned seed = 7;
    for (int i = 0; i < n; i++) a[i] = draw(&seed, 4);
    for (int j = 0, i = 0; j < n; j++) {
        unsigned event = draw(&seed, 20);
        if (event == 0) i++; // a deletion
        b[j] = event == 1 || event == 2 || i >= n ? draw(&seed, 4) : a[i];
        if (event != 1) i++; // all but an insertion use up a base
    }
}

// score[i * (n + 1) + j] becomes the best score of a's first i bases against b's first j.
static void fill(int n, int gap, const unsigned char *a, const unsigned char *b, int *score) {
    int width = n + 1;
#pragma omp parallel for
    for (int i = 0; i <= n; i++) score[i] = score[i * width] = -gap * i;

    for (int diagonal = 2; diagonal <= 2 * n; diagonal++) {
        int first = maximum(1, diagonal - n), last = diagonal - first;
#pragma omp parallel for
        for (int i = first; i <= last; i++) {
            int j = diagonal - i, at = i * width + j;
            int paired = score[at - width - 1] + similarity[a[i - 1]][b[j - 1]];
            score[at] = maximum(paired, maximum(score[at - 1], score[at - width]) - gap);
        }
    }
}

static void trace_back(int n, int gap, const unsigned char *a, const unsigned char *b,
                       const int *score) {
    int width = n + 1, i = n, j = n, matches = 0, mismatches = 0;
    while (i > 0 && j > 0) {
        int at = i * width + j;
        if (score[at] == score[at - width - 1] + similarity[a[i - 1]][b[j - 1]]) {
            i--;
            j--;
            matches += a[i] == b[j];
            mismatches += a[i] != b[j];
        } else if (score[at] == score[at - 1] - gap) {
            j--;
        } else {
            i--;
        }
    }
    printf("score %d\n", score[n * width + n]);
    printf("%d matches, %d mismatches, %d gaps\n", matches, mismatches,
           2 * (n - matches - mismatches));
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 6001;
    int gap = argc > 2 ? atoi(argv[2]) : 6;
    if (n < 1 || n > 46000 || gap < 0 || gap > 1000) {
        fprintf(stderr, "usage: nw [length, 1 to 46000] [gap penalty, 0 to 1000]\n");
        return 1;
    }
    unsigned char *a = malloc(n), *b = malloc(n);
    int *score = malloc(sizeof(int) * (n + 1) * (n + 1));
    if (!a || !b || !score) {
        perror("nw");
        exit(1);
    }
    make_sequences(n, a, b);

    double start = omp_get_wtime();
    fill(n, gap, a, b, score);
    trace_back(n, gap, a, b, score);
    fprintf(stderr, "time: %.4f s\n", omp_get_wtime() - start);

    free(a);
    free(b);
    free(score);
    return 0;
}
