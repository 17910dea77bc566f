// A stream reads from an array that kernels write.
// expect: all
#include <stdio.h>

enum { N = 1000 };
static unsigned char text[N];

int main(void) {
    FILE *stream = fmemopen(text, N, "r");
    setvbuf(stream, NULL, _IONBF, 0);
    for (int t = 0; t < 3; t++) {
#pragma omp parallel for
        for (int i = 0; i < N; i++) text[i] += 'a' + i % 3;
        printf("%d\n", fgetc(stream));
    }
    return fclose(stream);
}
